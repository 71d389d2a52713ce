import { BufferUsage } from './flags.ts';
import type { GpuContext } from './gpu-context.ts';

/** A uniform buffer of floats. Fill `floats`, and `send` uploads the span that differs from what the GPU has. */
export class Uniform {
  readonly buffer: GPUBuffer;
  readonly floats: Float32Array;
  private readonly gpu: GpuContext;
  private readonly sent: Float32Array;

  constructor(gpu: GpuContext, label: string, count: number) {
    this.gpu = gpu;
    this.floats = new Float32Array(count);
    this.sent = new Float32Array(count);
    this.buffer = gpu.createBuffer(label, count * 4, BufferUsage.UNIFORM);
  }

  /** Returns whether anything differed. */
  send(): boolean {
    const { floats, sent } = this;
    const differs = this.gpu.writeChanges(this.buffer, 0, sent, floats);
    if (differs) sent.set(floats);
    return differs;
  }

  dispose(): void {
    this.gpu.free(this.buffer);
  }
}
