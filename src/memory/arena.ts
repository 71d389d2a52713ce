import { Column } from './column.ts';
import type { Heap } from './heap.ts';

/** A size keeps this many of its leading bits, so a record wastes under an eighth, and sizes are few. */
const SIZE_BITS = 4;

function rounded(doubles: number): number {
  const step = 2 ** Math.max(32 - Math.clz32(doubles) - SIZE_BITS, 1);
  return Math.ceil(doubles / step) * step;
}

/**
 * Records of many sizes in one column, where kernels can reach them. A record is known by its
 * place, in doubles, which is even and never changes. One that is freed is reused for the next of its size.
 */
export class Arena {
  private readonly column: Column<Int32Array>;
  private readonly free = new Map<number, number[]>();
  private end = 0;
  private count = 0;

  constructor(heap: Heap) {
    this.column = new Column(heap, Int32Array, 2);
  }

  /** All the records, and the room after them. It holds until any column of the heap grows. */
  get words(): Int32Array {
    return this.column.array;
  }

  /** Of a record, in bytes. It holds until any column of the heap grows. */
  address(place: number): number {
    return this.column.address + place * 8;
  }

  /** The record is all zeros. */
  take(doubles: number): number {
    const size = rounded(doubles);
    let place = this.free.get(size)?.pop();
    if (place === undefined) {
      this.column.reserve(this.end + size);
      place = this.end;
      this.end += size;
    }
    this.column.array.fill(0, place * 2, (place + size) * 2);
    this.count++;
    return place;
  }

  give(place: number, doubles: number): void {
    const size = rounded(doubles);
    const places = this.free.get(size) ?? [];
    places.push(place);
    this.free.set(size, places);
    if (--this.count > 0) return;
    this.free.clear();
    this.end = 0;
  }
}
