import type { Block, Heap } from './heap.ts';

export type ColumnArray = Uint8Array | Int32Array | Float32Array | Float64Array;

interface ArrayType<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** `width` numbers for each of `capacity` items, in a heap. Read `array` again after any column has grown. */
export class Column<T extends ColumnArray = ColumnArray> implements Block {
  array: T;
  address = 0;
  bytes = 0;
  capacity = 0;
  readonly width: number;
  private readonly heap: Heap;
  private readonly type: ArrayType<T>;

  constructor(heap: Heap, type: ArrayType<T>, width = 1) {
    this.heap = heap;
    this.type = type;
    this.width = width;
    // Not a view of the heap: an empty column is never rebound, and growth would detach it.
    this.array = new type(new ArrayBuffer(0), 0, 0);
  }

  /** A copy of one item's numbers. */
  item(index: number): number[] {
    const { array, width } = this;
    const numbers: number[] = [];
    for (let i = 0; i < width; i++) numbers.push(array[index * width + i]);
    return numbers;
  }

  bytesFor(capacity: number): number {
    return capacity * this.width * this.type.BYTES_PER_ELEMENT;
  }

  resize(capacity: number): void {
    this.heap.resize(new Map([[this, this.bytesFor(capacity)]]));
  }

  /** Makes room for `count` items. */
  reserve(count: number): void {
    if (count > this.capacity) this.resize(nextCapacity(this.capacity, count));
  }

  rebind(buffer: ArrayBuffer): void {
    const length = this.bytes / this.type.BYTES_PER_ELEMENT;
    this.array = new this.type(buffer, this.address, length);
    this.capacity = length / this.width;
  }
}

/** Resizes columns of one heap in one step. */
export function resizeAll(heap: Heap, columns: Iterable<Column>, capacity: number): void {
  heap.resize(new Map(Array.from(columns, (column) => [column, column.bytesFor(capacity)])));
}

/** Below this many items, the number of steps matters more than the room left over. */
const SMALL_CAPACITY = 8192;

/** A multiple of 128, so that a bit set over as many items is a whole number of SIMD vectors. */
export function nextCapacity(capacity: number, needed: number): number {
  const stepped = capacity < SMALL_CAPACITY ? capacity * 2 : capacity * 1.25;
  return Math.ceil(Math.max(stepped, needed) / 128) * 128;
}
