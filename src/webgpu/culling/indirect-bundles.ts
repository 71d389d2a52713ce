import { DrawBinder } from '../draws/draw-binder.ts';
import type { Painter } from '../draws/draw-state.ts';
import type { SceneDraws } from '../paths/scene-draws.ts';
import type { Lineup } from './batches.ts';

/** `Draw` of cull.wgsl, and where its head is. */
export const DRAW_BYTES = 32;
export const HEAD_OFFSET = 24;

interface Recording {
  /** All that the bundle refers to. */
  readonly inputs: readonly unknown[];
  readonly bundle: GPURenderBundle;
  readonly drawCount: number;
}

/** Indirect draws stay the same from frame to frame, so they are recorded once. A frame costs one look at each state. */
export class IndirectBundles {
  private readonly scene: SceneDraws;
  /** By the group of the pass. */
  private readonly recordings = new WeakMap<GPUBindGroup, Recording>();
  private readonly inputs: unknown[] = [];

  constructor(scene: SceneDraws) {
    this.scene = scene;
  }

  /** Returns the number of draws. */
  draw(pass: GPURenderPassEncoder, painter: Painter, lineup: Lineup, draws: GPUBuffer, list: GPUBuffer): number {
    if (lineup.batches.length === 0) return 0;
    const { inputs } = this;
    inputs.length = 0;
    inputs.push(painter.formats, lineup, draws);
    for (const page of lineup.pages) inputs.push(this.scene.groupOf(list, page));
    for (const state of lineup.states) {
      const pipeline = painter.pipelineOf(state);
      inputs.push(pipeline, pipeline && painter.materialOf(state));
    }
    let recording = this.recordings.get(painter.passGroup);
    if (!recording?.inputs.every((input, i) => input === inputs[i])) {
      recording = this.record(painter, lineup, draws, list);
      this.recordings.set(painter.passGroup, recording);
    }
    pass.executeBundles([recording.bundle]);
    return recording.drawCount;
  }

  private record(painter: Painter, { batches }: Lineup, draws: GPUBuffer, list: GPUBuffer): Recording {
    const commands = this.scene.supplies.gpu.device.createRenderBundleEncoder(painter.formats);
    const binder = new DrawBinder(this.scene, commands, painter);
    let drawCount = 0;
    for (const { id, lane, bin } of batches) {
      const indexFormat = bin?.geometry.indexFormat ?? null;
      if (!binder.bind(lane, list, indexFormat)) continue;
      commands.setVertexBuffer(0, draws, id * DRAW_BYTES + HEAD_OFFSET, DRAW_BYTES - HEAD_OFFSET);
      if (indexFormat) commands.drawIndexedIndirect(draws, id * DRAW_BYTES);
      else commands.drawIndirect(draws, id * DRAW_BYTES);
      drawCount++;
    }
    return { inputs: [...this.inputs], bundle: commands.finish({ label: 'indirect draws' }), drawCount };
  }
}
