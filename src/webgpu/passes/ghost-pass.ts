import type { Frame } from '../device/frame.ts';
import type { DrawSet } from '../draws/draw-state.ts';
import type { GpuSurfaces } from '../materials/gpu-surfaces.ts';
import { Feature } from '../materials/pipeline-key.ts';
import { SurfacePainter } from './surface-painter.ts';

/**
 * Draws ghosts twice: for their depth, and then for the colour of the nearest. One layer needs no sorting, so ghosts
 * are instanced and culled on the GPU as all else is, and a thousand behind each other hide no more than one.
 */
export class GhostPass {
  private readonly painters: readonly SurfacePainter[];
  private set!: DrawSet;

  constructor(surfaces: GpuSurfaces, counted: boolean) {
    this.painters = [new SurfacePainter(surfaces, 'ghostDepth', false), new SurfacePainter(surfaces, 'ghost', counted)];
  }

  /** Asks for all that the set needs. `colors` has begun the frame. */
  request(frame: Frame, set: DrawSet, colors: SurfacePainter): this {
    this.set = set;
    for (const painter of this.painters) {
      painter.begin(frame, colors.formats, colors.features & Feature.SECTIONED);
      painter.request(set);
    }
    return this;
  }

  cull(encoder: GPUCommandEncoder): void {
    this.set.cull(encoder);
  }

  /** It leaves their depth in the pass. */
  draw(pass: GPURenderPassEncoder, lighting: GPUBindGroup): void {
    for (const painter of this.painters) {
      painter.passGroup = lighting;
      this.set.drawOpaque(pass, painter);
      this.set.drawBlended(pass, painter);
    }
  }
}
