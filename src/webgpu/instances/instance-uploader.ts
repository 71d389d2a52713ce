// Sends changed instances as one dense batch, which a compute pass scatters to their slots. However
// the changes are spread, they cost one write of just their own bytes, and the CPU keeps no copy.
//
// A packet, in rows of four 32-bit words:
//   | basis row x       | offset x |  heads
//   | basis row y       | offset y |
//   | basis row z       | offset z |  tails
//   | cell x, y, z      | slot     |  the table has the slot's pose there; see gpu-poses.ts
//   | r, g, b, a, each less 1      |  tints; left out while the scene has no colours
//   | r, g, b, a                   |  highlights; left out while the scene has none
//
// A colour that replaces the base colour, and does not multiply it, is sent in the tint as −2 less r, g, b.
import type { InstanceSource, SlotChanges } from '../../view/render-feed.ts';
import { cellOf } from '../camera/cells.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { ComputeShader, type ComputeStep } from '../tables/compute-step.ts';
import type { GpuPoses } from './gpu-poses.ts';
import scatterSource from './scatter-instances.wgsl';

const HEADER_WORDS = 4;
const PLAIN_WORDS = 16;
const WIDEST_WORDS = 24;
/** About 1 MiB: small enough to be in the CPU's cache still when it is copied out. */
const BATCH_PACKETS = 16_384;

/** Where packets come from and go to. */
export interface InstanceColumns {
  readonly source: InstanceSource;
  readonly scatter: ComputeStep;
  readonly poses: GpuPoses;
  /** Heads, tails, tints and highlights. */
  readonly buffers: readonly GPUBuffer[];
}

export class InstanceUploader {
  readonly shader: ComputeShader;
  private readonly gpu: GpuContext;
  private readonly batch: GPUBuffer;
  private readonly floats = new Float32Array(HEADER_WORDS + BATCH_PACKETS * WIDEST_WORDS);
  private readonly words = new Uint32Array(this.floats.buffer);
  private packets = 0;
  private end = HEADER_WORDS;
  // Fields, not a closure, so that a frame allocates nothing. Set only during `upload`.
  private columns: InstanceColumns | null = null;

  constructor(gpu: GpuContext) {
    this.gpu = gpu;
    this.shader = new ComputeShader(gpu, 'scatter instances', scatterSource, 'scatter');
    this.batch = gpu.createBuffer('instance batch', this.floats.byteLength, BufferUsage.STORAGE);
  }

  upload(changes: SlotChanges, columns: InstanceColumns): void {
    this.columns = columns;
    changes.drain(this.packRun);
    this.flush(columns);
    this.columns = null;
  }

  private readonly packRun = (first: number, count: number): void => {
    const { floats, words, columns } = this;
    if (!columns) return;
    const { source } = columns;
    const { worlds, colors, highlights, subtreeHighlights, paintedBaseAt } = source;
    if (source.poses) columns.poses.note(source, first, count);
    for (let slot = first; slot < first + count; slot++) {
      const anchor = source.anchorOf(slot);
      if (!anchor) continue;
      let at = this.end;
      for (let axis = 0; axis < 3; axis++) {
        const from = slot * 12 + axis * 4;
        const to = at + axis * 4;
        const x = worlds[from];
        const y = worlds[from + 1];
        const z = worlds[from + 2];
        const coordinate = x * anchor[0] + y * anchor[1] + z * anchor[2] + worlds[from + 3];
        const cell = cellOf(coordinate);
        floats[to] = x;
        floats[to + 1] = y;
        floats[to + 2] = z;
        floats[to + 3] = coordinate - cell;
        floats[at + 12 + axis] = cell;
      }
      words[at + 15] = slot;
      at += PLAIN_WORDS;
      if (colors) for (let channel = 0; channel < 4; channel++) floats[at++] = colors[slot * 4 + channel] - 1;
      else if (paintedBaseAt) for (let channel = 0; channel < 4; channel++) floats[at++] = 0;
      const standIn = paintedBaseAt?.(slot) ?? source.coloring?.colorOf(slot);
      if (standIn) for (let channel = 0; channel < 3; channel++) floats[at - 4 + channel] = -2 - standIn[channel];
      if (highlights || subtreeHighlights) {
        const laidOver = subtreeHighlights?.colorAt(slot);
        for (let i = 0; i < 4; i++) floats[at++] = laidOver ? laidOver[i] : highlights ? highlights[slot * 4 + i] : 0;
      }
      this.end = at;
      if (++this.packets === BATCH_PACKETS) this.flush(columns);
    }
  };

  private flush({ source, scatter, buffers }: InstanceColumns): void {
    const { gpu, words, packets } = this;
    if (packets === 0) return;
    words[0] = packets;
    words[1] = source.colors || source.paintedBaseAt ? 1 : 0;
    words[2] = source.highlights || source.subtreeHighlights ? 1 : 0;
    gpu.write(this.batch, 0, words, 0, this.end);
    // Submitted now, because the next batch overwrites this one.
    scatter.run([this.batch, ...buffers], packets);
    gpu.stats.instancesUploaded += packets;
    this.packets = 0;
    this.end = HEADER_WORDS;
  }
}
