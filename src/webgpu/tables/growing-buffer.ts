import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';

const GROWTH = 1.5;
/** A copy on the GPU is cheap, and its memory is not. */
const MOST_SPARE_BYTES = 2 ** 24;
/** A buffer this small is not worth a copy to shrink. */
const FEW_BYTES = 2 ** 20;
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
    const roomy = Math.ceil(Math.min(this.bytes * GROWTH, this.bytes + MOST_SPARE_BYTES) / ALIGNMENT) * ALIGNMENT;
    this.resize(Math.max(bytes, Math.min(roomy, this.gpu.device.limits.maxStorageBufferBindingSize)));
  }

  /** As `reserve`, and gives room back once the first `bytes`, which are all that is kept, fill under a third. */
  fit(bytes: number): void {
    if (this.bytes > Math.max(bytes * 3, FEW_BYTES)) this.resize(Math.ceil((bytes * GROWTH) / ALIGNMENT) * ALIGNMENT);
    else this.reserve(bytes);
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

  private resize(size: number): void {
    const { gpu, buffer: old } = this;
    this.buffer = gpu.createBuffer(old.label, size, old.usage);
    const kept = Math.min(this.bytes, size);
    gpu.submit(`resize ${old.label}`, (encoder) => encoder.copyBufferToBuffer(old, 0, this.buffer, 0, kept));
    gpu.free(old);
    this.bytes = size;
  }
}
