import { BufferUsage, MAP_MODE_READ } from './flags.ts';
import type { GpuContext } from './gpu-context.ts';

/** Copies words of a buffer as the commands submitted so far leave it. Null if the device is lost meanwhile. */
export async function readWords(gpu: GpuContext, source: GPUBuffer, offset: number, bytes: number) {
  const staging = createStaging(gpu, bytes);
  const words = await readThrough(gpu, source, offset, staging);
  gpu.free(staging);
  return words;
}

/** Follows a few words that the GPU counts in, and tells `take` of them whenever they have been read. */
export class WordPoller {
  private readonly gpu: GpuContext;
  private readonly offset: number;
  private readonly take: (words: Uint32Array) => void;
  private readonly staging: GPUBuffer;
  private isPolling = false;

  constructor(gpu: GpuContext, offset: number, bytes: number, take: (words: Uint32Array) => void) {
    this.gpu = gpu;
    this.offset = offset;
    this.take = take;
    this.staging = createStaging(gpu, bytes);
  }

  /** Starts a read, unless one is under way. */
  poll(source: GPUBuffer): void {
    if (this.isPolling) return;
    this.isPolling = true;
    readThrough(this.gpu, source, this.offset, this.staging).then(this.polled);
  }

  /** Waits for the words as they are now. */
  async read(source: GPUBuffer): Promise<void> {
    const words = await readWords(this.gpu, source, this.offset, this.staging.size);
    if (words) this.take(words);
  }

  dispose(): void {
    this.gpu.free(this.staging);
  }

  private readonly polled = (words: Uint32Array | null): void => {
    this.isPolling = false;
    if (words) this.take(words);
  };
}

const createStaging = (gpu: GpuContext, bytes: number) =>
  gpu.createBuffer('words to read', bytes, BufferUsage.MAP_READ);

async function readThrough(gpu: GpuContext, source: GPUBuffer, offset: number, staging: GPUBuffer) {
  gpu.submit('read words', (encoder) => encoder.copyBufferToBuffer(source, offset, staging, 0, staging.size));
  try {
    await staging.mapAsync(MAP_MODE_READ);
    const words = new Uint32Array(staging.getMappedRange().slice(0));
    staging.unmap();
    return words;
  } catch {
    // The device is lost, or the buffer was freed.
    return null;
  }
}
