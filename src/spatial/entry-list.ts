import { grown } from '../base/grown.ts';
import { BOX_LIMIT, BOX_PADDING, LOOSE_WORDS } from '../kernels/layout.ts';
import type { Partitioner } from './partition.ts';

export const LOOSE_REF = 6;
export const LOOSE_KEY = 7;

/** Entries on their way into a page: min x, y, z, max x, y, z, ref and key of each. */
export class EntryList {
  length = 0;
  words: Int32Array;
  floats: Float32Array;

  constructor(capacity = 1) {
    this.words = new Int32Array(capacity * LOOSE_WORDS);
    this.floats = new Float32Array(this.words.buffer);
  }

  /** Adds an entry for the caller to fill, and returns the index of its first word. */
  add(): number {
    if (this.length * LOOSE_WORDS === this.words.length) this.reserve(this.length * 2);
    return this.length++ * LOOSE_WORDS;
  }

  /** Adds a copy of the eight words at `from`, which are `step` apart. */
  addCopy(words: Int32Array, from: number, step: number): void {
    const to = this.add();
    const own = this.words;
    for (let i = 0; i < LOOSE_WORDS; i++) own[to + i] = words[from + i * step];
  }

  /** Adds copies of the first `count` entries of `words`. */
  addAll(words: Int32Array, count: number): void {
    if ((this.length + count) * LOOSE_WORDS > this.words.length)
      this.reserve(Math.max(this.length * 2, this.length + count));
    this.words.set(words.subarray(0, count * LOOSE_WORDS), this.length * LOOSE_WORDS);
    this.length += count;
  }

  reserve(capacity: number): void {
    if (capacity * LOOSE_WORDS <= this.words.length) return;
    this.words = grown(this.words, capacity * LOOSE_WORDS);
    this.floats = new Float32Array(this.words.buffer);
  }

  /** Gives the partitioner twice each entry's centre. */
  copyCentres({ points }: Partitioner): void {
    const { floats } = this;
    for (let i = 0; i < this.length; i++) {
      const at = i * LOOSE_WORDS;
      points[i * 3] = floats[at] + floats[at + 3];
      points[i * 3 + 1] = floats[at + 1] + floats[at + 4];
      points[i * 3 + 2] = floats[at + 2] + floats[at + 5];
    }
  }
}

/** Adds a box of doubles in world space, padded as the kernels pad theirs. Returns false if it is not finite. */
export function addBox(
  list: EntryList,
  box: ArrayLike<number>,
  origin: ArrayLike<number>,
  ref: number,
  key: number,
): boolean {
  const at = list.add();
  for (let axis = 0; axis < 3; axis++) {
    const min = box[axis] - origin[axis];
    const max = box[axis + 3] - origin[axis];
    const reach = Math.max(Math.abs(min), Math.abs(max));
    if (!(reach < BOX_LIMIT)) {
      list.length--;
      return false;
    }
    list.floats[at + axis] = min - reach * BOX_PADDING;
    list.floats[at + axis + 3] = max + reach * BOX_PADDING;
  }
  list.words[at + LOOSE_REF] = ref;
  list.words[at + LOOSE_KEY] = key;
  return true;
}
