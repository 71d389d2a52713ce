import { Column } from './column.ts';
import type { Heap } from './heap.ts';

/** One bit for each item, in a heap, where kernels can scan it. */
export class BitColumn extends Column<Int32Array> {
  /** False only while no bit is set, so that an empty set is never scanned. */
  touched = false;

  constructor(heap: Heap) {
    super(heap, Int32Array, 1 / 32);
  }

  has(item: number): boolean {
    return (this.array[item >> 5] & (1 << item)) !== 0;
  }

  add(item: number): void {
    this.array[item >> 5] |= 1 << item;
    this.touched = true;
  }

  delete(item: number): void {
    this.array[item >> 5] &= ~(1 << item);
  }

  /** Sets exactly the bits from 1 up to `limit`. */
  fillFromOne(limit: number): void {
    this.array.fill(0).fill(-1, 0, limit >> 5);
    if (limit & 31) this.array[limit >> 5] = ~(-1 << limit);
    this.delete(0);
    this.touched = true;
  }
}
