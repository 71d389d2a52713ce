import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { readWords } from './read-words.ts';

/** `Counters.tallies` of cull.wgsl. */
export const TALLY_BYTES = 16 * 3 * 4;

/** What the GPU's cull counted in the latest frame that has been read back. A frame never waits for that. */
export class GpuCounts {
  instances = 0;
  triangles = 0;
  occluded = 0;
  private readonly gpu: GpuContext;
  private readonly staging: GPUBuffer;
  private reading = false;

  constructor(gpu: GpuContext) {
    this.gpu = gpu;
    this.staging = this.createStaging();
  }

  /** Starts a read, unless one is under way. */
  poll(counters: GPUBuffer): void {
    if (this.reading) return;
    this.reading = true;
    readWords(this.gpu, counters, 0, this.staging).then(this.polled);
  }

  async read(counters: GPUBuffer): Promise<void> {
    const staging = this.createStaging();
    this.take(await readWords(this.gpu, counters, 0, staging));
    this.gpu.free(staging);
  }

  dispose(): void {
    this.gpu.free(this.staging);
  }

  private readonly polled = (tallies: Uint32Array | null): void => {
    this.reading = false;
    this.take(tallies);
  };

  private createStaging(): GPUBuffer {
    return this.gpu.createBuffer('counts of the cull', TALLY_BYTES, BufferUsage.MAP_READ);
  }

  private take(tallies: Uint32Array | null): void {
    if (!tallies) return;
    this.instances = this.triangles = this.occluded = 0;
    for (let at = 0; at < tallies.length; at += 3) {
      this.instances += tallies[at];
      this.triangles += tallies[at + 1];
      this.occluded += tallies[at + 2];
    }
  }
}
