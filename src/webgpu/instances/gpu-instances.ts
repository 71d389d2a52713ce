import { HelioError } from '../../base/errors.ts';
import type { InstanceSource, SlotChanges } from '../../view/render-feed.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { type ComputeShader, ComputeStep } from '../tables/compute-step.ts';
import { GrowingBuffer } from '../tables/growing-buffer.ts';
import { GpuPoses } from './gpu-poses.ts';
import type { InstanceColumns, InstanceUploader } from './instance-uploader.ts';

// A slot's 64 bytes lie in two columns, so that the 2²² slots of a full scene fit the 128 MiB that
// every device allows one binding.
const HALF_BYTES = 32;
const COLOR_BYTES = 16;
const MIN_SLOTS = 64;

/** The matrix, colour and highlight of each slot of a scene, in storage buffers that its views share. */
export class GpuInstances implements InstanceColumns {
  readonly source: InstanceSource;
  readonly scatter: ComputeStep;
  readonly poses: GpuPoses;
  /** A new list whenever one of them is replaced. */
  buffers: readonly GPUBuffer[];
  private readonly uploader: InstanceUploader;
  private readonly changes: SlotChanges;
  private readonly columns: readonly GrowingBuffer[];
  private readonly maxSlots: number;

  constructor(gpu: GpuContext, uploader: InstanceUploader, scatterWords: ComputeShader, source: InstanceSource) {
    this.source = source;
    this.uploader = uploader;
    this.scatter = new ComputeStep(uploader.shader);
    this.poses = new GpuPoses(gpu, scatterWords);
    this.changes = source.trackChanges();
    this.maxSlots = Math.floor(gpu.device.limits.maxStorageBufferBindingSize / HALF_BYTES);
    this.columns = [
      new GrowingBuffer(gpu, 'instance heads', MIN_SLOTS * HALF_BYTES),
      new GrowingBuffer(gpu, 'instance tails', MIN_SLOTS * HALF_BYTES),
      new GrowingBuffer(gpu, 'instance tints', COLOR_BYTES),
      new GrowingBuffer(gpu, 'instance highlights', COLOR_BYTES),
    ];
    this.buffers = this.columns.map(({ buffer }) => buffer);
  }

  sync(): void {
    const { source, columns, maxSlots } = this;
    const [heads, tails, tints, highlights] = columns;
    const slots = source.slotLimit;
    if (slots > maxSlots) {
      throw new HelioError('LIMIT_EXCEEDED', `this device draws up to ${maxSlots - 1} nodes, not ${slots - 1}`);
    }
    heads.fit(slots * HALF_BYTES);
    tails.fit(slots * HALF_BYTES);
    // A new tint is zero, which stands for white.
    fitColors(tints, source.colors || source.paintedBaseAt ? slots : 0);
    fitColors(highlights, source.highlights || source.subtreeHighlights ? slots : 0);
    if (columns.some(({ buffer }, i) => buffer !== this.buffers[i])) this.buffers = columns.map(({ buffer }) => buffer);
    this.uploader.upload(this.changes, this);
    this.poses.flush(source, tails.buffer);
  }

  dispose(): void {
    this.changes.dispose();
    this.poses.dispose();
    for (const column of this.columns) column.dispose();
  }
}

/** With no slots, packets have stopped carrying the column, so none would wipe what a paint left in it. */
function fitColors(column: GrowingBuffer, slots: number): void {
  if (slots > 0) column.fit(slots * COLOR_BYTES);
  else if (column.bytes > COLOR_BYTES) column.reset(COLOR_BYTES);
}
