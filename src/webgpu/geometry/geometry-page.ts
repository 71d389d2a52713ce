import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { GrowingBuffer } from '../tables/growing-buffer.ts';
import { RangeAllocator } from '../tables/range-allocator.ts';

const FIRST_BYTES = 4096;
/** Small geometries are sent together, up to this many words: a call costs as much as copying thousands. */
const STAGING_WORDS = 65_536;

export type Section = Float32Array | Uint32Array | Uint16Array;

export const wordsOf = (section: Section): number => Math.ceil(section.byteLength / 4);

/** One buffer of vertices and indices that many geometries share. It starts small, and grows up to its capacity. */
export class GeometryPage {
  private readonly gpu: GpuContext;
  private readonly storage: GrowingBuffer;
  private readonly ranges: RangeAllocator;
  private readonly staged: Section[] = [];
  private stagedFrom = 0;
  private stagedWords = 0;

  constructor(gpu: GpuContext, capacityWords: number) {
    this.gpu = gpu;
    this.storage = new GrowingBuffer(gpu, 'geometry page', FIRST_BYTES, BufferUsage.INDEX);
    this.ranges = new RangeAllocator(capacityWords);
  }

  /** `add` may replace it. */
  get buffer(): GPUBuffer {
    return this.storage.buffer;
  }

  get isEmpty(): boolean {
    return this.ranges.end === 0;
  }

  /** Puts `words` words of sections one after another, and gives the first word; −1 if there is no room. */
  add(sections: readonly Section[], words: number): number {
    const first = this.ranges.allocate(words);
    if (first < 0) return first;
    if (first !== this.stagedFrom + this.stagedWords || this.stagedWords + words > STAGING_WORDS) {
      this.flush();
      this.stagedFrom = first;
    }
    this.storage.reserve(this.ranges.end * 4);
    this.staged.push(...sections);
    this.stagedWords += words;
    return first;
  }

  /** Sends, of each section that lies from `first` on, the span in which its new content differs from the old. */
  rewrite(first: number, old: readonly (Section | null)[], sections: readonly (Section | null)[]): void {
    let at = first;
    for (const [i, section] of sections.entries()) {
      if (!section) continue;
      if (section !== old[i]) this.gpu.writeChanges(this.buffer, at * 4, asWords(old[i] as Section), asWords(section));
      at += wordsOf(section);
    }
  }

  remove(first: number, words: number): void {
    this.ranges.free(first, words);
  }

  /** Sends what `add` has held back. */
  flush(): void {
    const { gpu, staged, buffer } = this;
    if (staged.length === 0) return;
    if (this.stagedWords <= STAGING_WORDS) {
      gpu.write(buffer, this.stagedFrom * 4, joined(staged, this.stagedWords));
    } else {
      let at = this.stagedFrom;
      for (const section of staged) {
        gpu.write(buffer, at * 4, asWords(section));
        at += wordsOf(section);
      }
    }
    this.stagedWords = staged.length = 0;
  }

  dispose(): void {
    this.storage.dispose();
  }
}

/** WebGPU copies whole words. */
function asWords(section: Section): Uint32Array {
  const { buffer, byteOffset, byteLength } = section;
  const aligned = byteOffset % 4 === 0 && byteLength % 4 === 0;
  return aligned ? new Uint32Array(buffer, byteOffset, byteLength / 4) : joined([section], wordsOf(section));
}

function joined(sections: readonly Section[], words: number): Uint32Array {
  const whole = new Uint32Array(words);
  const floats = new Float32Array(whole.buffer);
  const halves = new Uint16Array(whole.buffer);
  let at = 0;
  for (const section of sections) {
    if (section instanceof Float32Array) floats.set(section, at);
    else if (section instanceof Uint16Array) halves.set(section, at * 2);
    else whole.set(section, at);
    at += wordsOf(section);
  }
  return whole;
}
