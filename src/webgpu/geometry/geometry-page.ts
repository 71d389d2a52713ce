import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';
import { GrowingBuffer } from '../tables/growing-buffer.ts';
import { RangeAllocator } from '../tables/range-allocator.ts';
import { type Block, wordsOf } from './blocks.ts';

const FIRST_BYTES = 4096;
/** Small geometries are sent together, up to this many words: a call costs as much as copying thousands. */
const STAGING_WORDS = 65_536;

/** One buffer of vertices and indices that many geometries share. It starts small, and grows up to its capacity. */
export class GeometryPage {
  private readonly gpu: GpuContext;
  private readonly storage: GrowingBuffer;
  private readonly ranges: RangeAllocator;
  private readonly staged: Block[] = [];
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

  /** Puts `words` words of blocks one after another, and gives the first word; −1 if there is no room. */
  add(blocks: readonly Block[], words: number): number {
    const first = this.ranges.allocate(words);
    if (first < 0) return first;
    if (first !== this.stagedFrom + this.stagedWords || this.stagedWords + words > STAGING_WORDS) {
      this.flush();
      this.stagedFrom = first;
    }
    this.storage.reserve(this.ranges.end * 4);
    this.staged.push(...blocks);
    this.stagedWords += words;
    return first;
  }

  /** Sends, of each block that lies from `first` on, the span in which its new content differs from the old. */
  rewrite(first: number, old: readonly (Block | null)[], blocks: readonly (Block | null)[]): void {
    let at = first;
    for (const [i, block] of blocks.entries()) {
      if (!block) continue;
      if (block !== old[i]) this.gpu.writeChanges(this.buffer, at * 4, asWords(old[i] as Block), asWords(block));
      at += wordsOf(block);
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
      for (const block of staged) {
        gpu.write(buffer, at * 4, asWords(block));
        at += wordsOf(block);
      }
    }
    this.stagedWords = staged.length = 0;
  }

  dispose(): void {
    this.storage.dispose();
  }
}

/** WebGPU copies whole words. */
function asWords(block: Block): Uint32Array {
  const { buffer, byteOffset, byteLength } = block;
  const aligned = byteOffset % 4 === 0 && byteLength % 4 === 0;
  return aligned ? new Uint32Array(buffer, byteOffset, byteLength / 4) : joined([block], wordsOf(block));
}

function joined(blocks: readonly Block[], words: number): Uint32Array {
  const whole = new Uint32Array(words);
  const floats = new Float32Array(whole.buffer);
  const halves = new Uint16Array(whole.buffer);
  let at = 0;
  for (const block of blocks) {
    if (block instanceof Float32Array) floats.set(block, at);
    else if (block instanceof Uint16Array) halves.set(block, at * 2);
    else whole.set(block, at);
    at += wordsOf(block);
  }
  return whole;
}
