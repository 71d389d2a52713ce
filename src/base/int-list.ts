import { grown } from './grown.ts';

/** A list of 32-bit integers that keeps its room when cleared, so that a steady frame allocates nothing. */
export class IntList {
  array = new Int32Array(16);
  length = 0;

  push(value: number): void {
    if (this.length === this.array.length) this.reserve(this.length + 1);
    this.array[this.length++] = value;
  }

  pop(): number {
    return this.array[--this.length];
  }

  reserve(count: number): void {
    if (count > this.array.length) this.array = grown(this.array, Math.max(count, this.array.length * 2));
  }

  /** Empties the list, and gives back the room that one large edit took. */
  trim(): void {
    this.length = 0;
    if (this.array.length > 8192) this.array = new Int32Array(16);
  }
}
