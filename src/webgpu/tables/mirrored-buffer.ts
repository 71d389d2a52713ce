import type { GpuContext } from '../device/gpu-context.ts';

const MIN_WORDS = 64;
const GROWTH = 1.5;

/** A buffer that is given its whole content each time, and uploads only the span that differs from the last. */
export class MirroredBuffer {
  /** Replaced when the content outgrows it. */
  buffer: GPUBuffer;
  private readonly gpu: GpuContext;
  private mirror = new Int32Array(MIN_WORDS);

  constructor(gpu: GpuContext, label: string, usage: number) {
    this.gpu = gpu;
    this.buffer = gpu.createBuffer(label, this.mirror.byteLength, usage);
  }

  set(words: Int32Array, count: number): void {
    if (count > this.mirror.length) this.grow(count);
    const { mirror } = this;
    if (this.gpu.writeChanges(this.buffer, 0, mirror, words, count)) mirror.set(words.subarray(0, count));
  }

  dispose(): void {
    this.gpu.free(this.buffer);
  }

  /** A new buffer and a new mirror agree: both are zeros. */
  private grow(count: number): void {
    const old = this.buffer;
    const length = Math.max(count, Math.ceil(this.mirror.length * GROWTH));
    this.buffer = this.gpu.createBuffer(old.label, length * 4, old.usage);
    this.mirror = new Int32Array(length);
    this.gpu.free(old);
  }
}
