import type { InstanceSource } from '../../view/render-feed.ts';
import { SceneDraws } from '../draws/scene-draws.ts';
import type { Supplies } from '../supplies.ts';
import { GpuSurfaces } from './gpu-surfaces.ts';

/** The GPU's copy of one scene. Nothing lives only here, so all of it can be built again. */
export class GpuScene {
  readonly draws: SceneDraws;
  readonly surfaces: GpuSurfaces;

  constructor(supplies: Supplies, source: InstanceSource) {
    this.draws = new SceneDraws(supplies.draws, source);
    this.surfaces = new GpuSurfaces(supplies, source);
  }

  dispose(): void {
    this.draws.dispose();
    this.surfaces.dispose();
  }
}
