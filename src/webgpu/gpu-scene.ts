import type { GeometryHandle } from '../base/handles.ts';
import type { Preloader } from '../graph/plugs.ts';
import type { Geometry } from '../graph/resources/geometry.ts';
import type { Material } from '../graph/resources/material.ts';
import type { InstanceSource } from '../view/render-feed.ts';
import { Frame } from './device/frame.ts';
import { GpuSurfaces } from './materials/gpu-surfaces.ts';
import { SceneDraws } from './paths/scene-draws.ts';
import type { Supplies } from './supplies.ts';

/** The GPU's copy of one scene. Nothing lives only here, so all of it can be built again. */
export class GpuScene implements Preloader {
  readonly draws: SceneDraws;
  readonly surfaces: GpuSurfaces;
  private readonly stopPreloading: () => void;

  constructor(supplies: Supplies, source: InstanceSource) {
    this.draws = new SceneDraws(supplies.draws, source);
    this.surfaces = new GpuSurfaces(supplies, source);
    this.stopPreloading = source.addPreloader(this);
  }

  geometry(value: Geometry, handle: GeometryHandle): void {
    const { geometries } = this.draws;
    geometries.get(value, handle).page.flush();
  }

  material(value: Material): boolean {
    // A dry frame reports nothing. A fault is left for the first draw.
    const frame = new Frame('dry', () => {});
    this.surfaces.groupOf(frame, value);
    return frame.misses === 0;
  }

  dispose(): void {
    this.stopPreloading();
    this.draws.dispose();
    this.surfaces.dispose();
  }
}
