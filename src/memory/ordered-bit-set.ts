import { lowestBit } from '../base/bits.ts';
import { grown } from '../base/grown.ts';

/** A set of small integers that finds the next member in a few steps, through summaries of its words. */
export class OrderedBitSet {
  private words = new Int32Array(0);
  /** Holds the index of each word that is not zero. */
  private readonly summary: OrderedBitSet | null;

  /** Two summaries leave 128 words to scan for 2²² items. */
  constructor(summaries = 2) {
    this.summary = summaries > 0 ? new OrderedBitSet(summaries - 1) : null;
  }

  add(item: number): void {
    const word = item >> 5;
    if (word >= this.words.length) this.words = grown(this.words, word * 2 + 1);
    if (this.words[word] === 0) this.summary?.add(word);
    this.words[word] |= 1 << item;
  }

  /** `item` must be a member. */
  delete(item: number): void {
    const word = item >> 5;
    this.words[word] &= ~(1 << item);
    if (this.words[word] === 0) this.summary?.delete(word);
  }

  /** The least member that is `from` or more, or −1. */
  next(from: number): number {
    const { words, summary } = this;
    let word = from >> 5;
    if (word >= words.length) return -1;
    let bits = words[word] & (-1 << from);
    while (bits === 0) {
      word = summary ? summary.next(word + 1) : word + 1;
      if (word < 0 || word >= words.length) return -1;
      bits = words[word];
    }
    return (word << 5) | lowestBit(bits);
  }
}
