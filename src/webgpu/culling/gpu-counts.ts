import type { GpuContext } from '../device/gpu-context.ts';
import { WordPoller } from '../device/read-words.ts';

/** `Counters.tallies` of cull.wgsl. */
export const TALLY_BYTES = 16 * 3 * 4;

/** What the GPU's cull counted in the latest frame that has been read back. A frame never waits for that. */
export class GpuCounts {
  instances = 0;
  triangles = 0;
  occluded = 0;
  readonly poller: WordPoller;

  constructor(gpu: GpuContext) {
    this.poller = new WordPoller(gpu, 0, TALLY_BYTES, (tallies) => this.take(tallies));
  }

  private take(tallies: Uint32Array): void {
    this.instances = this.triangles = this.occluded = 0;
    for (let at = 0; at < tallies.length; at += 3) {
      this.instances += tallies[at];
      this.triangles += tallies[at + 1];
      this.occluded += tallies[at + 2];
    }
  }
}
