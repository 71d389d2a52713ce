import { HelioError } from '../../base/errors.ts';
import type { InstanceSource, SlotChanges } from '../../view/render-feed.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import type { InstanceColumns, InstanceUploader } from './instance-uploader.ts';

// A slot's 64 bytes lie in two columns, so that the 2²² slots of a full scene fit the 128 MiB that
// every device allows one binding.
const HALF_BYTES = 32;
const TINT_BYTES = 16;
const MIN_SLOTS = 64;
const GROWTH = 1.5;

/** The matrix and colour of each slot of a scene, in storage buffers that its views share. */
export class GpuInstances implements InstanceColumns {
  drawGroup!: GPUBindGroup;
  scatterGroup!: GPUBindGroup;
  tinted = false;
  private readonly gpu: GpuContext;
  private readonly layout: GPUBindGroupLayout;
  private readonly uploader: InstanceUploader;
  private readonly source: InstanceSource;
  private readonly changes: SlotChanges;
  /** Heads, tails and tints. */
  private columns: GPUBuffer[] = [];
  private capacity = 0;

  constructor(gpu: GpuContext, layout: GPUBindGroupLayout, uploader: InstanceUploader, source: InstanceSource) {
    this.gpu = gpu;
    this.layout = layout;
    this.uploader = uploader;
    this.source = source;
    this.changes = source.trackChanges();
  }

  sync(): void {
    const { source } = this;
    const slots = Math.max(source.slotLimit, MIN_SLOTS);
    const tinted = this.tinted || source.colors !== null;
    if (slots > this.capacity || tinted !== this.tinted) this.grow(slots, tinted);
    this.uploader.upload(source, this.changes, this);
  }

  dispose(): void {
    this.changes.dispose();
    for (const column of this.columns) this.gpu.free(column);
  }

  /** What the columns held is copied on the GPU. A new tint is zero, which stands for white. */
  private grow(slots: number, tinted: boolean): void {
    const { gpu, columns: old } = this;
    const limit = Math.floor(gpu.device.limits.maxStorageBufferBindingSize / HALF_BYTES);
    if (slots > limit) throw new HelioError('LIMIT_EXCEEDED', `this device draws up to ${limit} nodes, not ${slots}`);
    if (slots > this.capacity) this.capacity = Math.min(Math.max(slots, Math.ceil(this.capacity * GROWTH)), limit);
    this.tinted = tinted;

    const usage = BufferUsage.STORAGE | BufferUsage.COPY_SRC;
    this.columns = [
      gpu.createBuffer('instance heads', this.capacity * HALF_BYTES, usage),
      gpu.createBuffer('instance tails', this.capacity * HALF_BYTES, usage),
      gpu.createBuffer('instance tints', (tinted ? this.capacity : 1) * TINT_BYTES, usage),
    ];
    const encoder = gpu.device.createCommandEncoder({ label: 'grow instances' });
    for (const [i, column] of old.entries()) encoder.copyBufferToBuffer(column, 0, this.columns[i], 0, column.size);
    gpu.device.queue.submit([encoder.finish()]);
    for (const column of old) gpu.free(column);

    const bindings = this.columns.map((buffer) => ({ buffer }));
    this.drawGroup = gpu.createBindGroup('instances', this.layout, bindings);
    this.scatterGroup = this.uploader.createScatterGroup(bindings);
  }
}
