import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';

const GROWTH = 1.5;
/** A copy on the GPU is cheap, and its memory is not. */
const MOST_SPARE_BYTES = 2 ** 24;
const ALIGNMENT = 16;

/** A storage buffer that keeps its content as it grows, by a copy on the GPU. New room holds zeros. */
export class GrowingBuffer {
  /** Replaced when it grows. */
  buffer: GPUBuffer;
  /** `buffer.size`, which is a call into the browser. */
  bytes: number;
  private readonly gpu: GpuContext;

  constructor(gpu: GpuContext, label: string, bytes: number, usage = 0) {
    this.gpu = gpu;
    this.bytes = bytes;
    this.buffer = gpu.createBuffer(label, bytes, usage | BufferUsage.STORAGE | BufferUsage.COPY_SRC);
  }

  /** The room to spare never takes it past what one binding holds. */
  reserve(bytes: number): void {
    if (bytes <= this.bytes) return;
    const { gpu, buffer: old } = this;
    const roomy = Math.ceil(Math.min(this.bytes * GROWTH, this.bytes + MOST_SPARE_BYTES) / ALIGNMENT) * ALIGNMENT;
    const size = Math.max(bytes, Math.min(roomy, gpu.device.limits.maxStorageBufferBindingSize));
    this.buffer = gpu.createBuffer(old.label, size, old.usage);
    const encoder = gpu.device.createCommandEncoder({ label: `grow ${old.label}` });
    encoder.copyBufferToBuffer(old, 0, this.buffer, 0, this.bytes);
    gpu.device.queue.submit([encoder.finish()]);
    gpu.free(old);
    this.bytes = size;
  }

  /** Starts again from zeros. */
  reset(bytes: number): void {
    const { gpu, buffer: old } = this;
    this.buffer = gpu.createBuffer(old.label, bytes, old.usage);
    this.bytes = bytes;
    gpu.free(old);
  }

  dispose(): void {
    this.gpu.free(this.buffer);
  }
}
