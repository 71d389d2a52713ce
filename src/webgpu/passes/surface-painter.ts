import type { Stop } from '../../view/explain/explanation.ts';
import type { RenderFeed } from '../../view/render-feed.ts';
import type { Formats } from '../device/formats.ts';
import type { Frame } from '../device/frame.ts';
import type { DrawSet, DrawState, Painter } from '../draws/draw-state.ts';
import { rowCode } from '../draws/row-code.ts';
import type { GpuSurfaces } from '../materials/gpu-surfaces.ts';
import { Feature, isBare, type PassKind, pipelineKey } from '../materials/pipeline-key.ts';

/** The `Feature` of every pass while sections cut. Without it, a shader tests no plane. */
export const cutFeature = ({ eye }: RenderFeed): number => (eye.cuts ? Feature.SECTIONED : 0);

/** Gives the draws of one kind of pass their pipelines and materials. */
export class SurfacePainter implements Painter {
  formats!: Formats;
  passGroup!: GPUBindGroup;
  /** The `Feature`s of the pass. */
  features = 0;
  readonly counted: boolean;
  private readonly surfaces: GpuSurfaces;
  private readonly kind: PassKind;
  private frame!: Frame;

  constructor(surfaces: GpuSurfaces, kind: PassKind, counted: boolean) {
    this.surfaces = surfaces;
    this.kind = kind;
    this.counted = counted;
  }

  begin(frame: Frame, formats: Formats, features: number): void {
    this.frame = frame;
    this.formats = formats;
    this.features = features;
  }

  /** Asks for all that the set needs. Returns whether it is there. */
  request({ states }: Pick<DrawSet, 'states'>): boolean {
    const { misses } = this.frame;
    for (const state of states) {
      this.materialOf(state);
      this.pipelineOf(state);
    }
    return this.frame.misses === misses;
  }

  pipelineOf(state: DrawState): GPURenderPipeline | null {
    if (state.hasRows && !rowCode.for(this.frame, this.surfaces.supplies.gpu.stats)) return null;
    const key = pipelineKey(this.kind, state, this.features);
    return this.surfaces.programOf(state).pipelineOf(this.frame, this.formats, key);
  }

  /** Why the state's draws are left out, if they are. */
  faultOf(state: DrawState): Stop | null {
    if (state.hasRows && !rowCode.code)
      return { reason: 'pipeline-pending', message: 'the code that draws rows has not loaded' };
    const program = this.surfaces.programOf(state);
    if (!program.lacks(this.formats, pipelineKey(this.kind, state, this.features))) return null;
    if (program.fault) return { reason: 'shader-failed', message: program.fault.error.detail };
    return { reason: 'pipeline-pending', message: 'its pipeline is still being compiled' };
  }

  materialOf({ material, isCap }: DrawState): GPUBindGroup | null {
    return isBare(this.kind, material, isCap ? 0 : this.features) ? null : this.surfaces.groupOf(this.frame, material);
  }
}
