import type { Graph } from '../../graph/graph.ts';
import type { BitColumn } from '../../memory/bit-column.ts';

/** A set of rows that knows its size and the words that it spans, so that a small one is quick to read and to clear. */
export class Flips {
  count = 0;
  readonly bits: BitColumn;
  private readonly graph: Graph;
  private low = 0;
  private high = 0;
  /** The order of the rows that `low` and `high` hold for. */
  private rowRevision: number;

  constructor(graph: Graph) {
    this.graph = graph;
    this.bits = graph.rows.attachBits();
    this.rowRevision = graph.order.revision;
  }

  get firstWord(): number {
    return this.rowRevision === this.graph.order.revision ? this.low : 0;
  }

  get endWord(): number {
    return Math.min(this.rowRevision === this.graph.order.revision ? this.high : Infinity, this.graph.rows.words);
  }

  /** Gives the rows of one word that `mask` names the same value. */
  write(word: number, mask: number, isSet: boolean): void {
    const { array } = this.bits;
    const changing = mask & (isSet ? ~array[word] : array[word]);
    if (changing === 0) return;
    if (isSet) {
      this.low = this.count === 0 ? word : Math.min(this.firstWord, word);
      this.high = this.count === 0 ? word + 1 : Math.max(this.endWord, word + 1);
      this.rowRevision = this.graph.order.revision;
    }
    array[word] ^= changing;
    this.count += isSet ? countBits(changing) : -countBits(changing);
  }

  clear(): void {
    if (this.count > 0) this.bits.array.fill(0, this.firstWord, this.endWord);
    this.count = 0;
  }
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
