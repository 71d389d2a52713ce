import { HelioError } from '../base/errors.ts';
import { MAX_NODES } from '../base/limits.ts';
import { BATCH, INDEX_MASK } from '../kernels/layout.ts';
import type { Machine } from '../kernels/machine.ts';
import { BitColumn } from '../memory/bit-column.ts';
import { Column, nextCapacity, resizeAll } from '../memory/column.ts';
import { OrderedBitSet } from '../memory/ordered-bit-set.ts';

/** So that the first few nodes after a build do not move every column. */
const SPARE_AFTER_BUILD = 1 + 1 / 64;
const FEW_ROWS = 256;

/** Hands out the rows of the node columns, and keeps those columns in step. Row 0 is no node. */
export class Rows {
  /** Rows in use. */
  count = 0;
  /** One more than the highest row handed out. */
  limit = 1;
  capacity = 0;
  /** The rows that `takeBatch` last took. */
  readonly batch: Column<Int32Array>;
  /** Sets that are told of each row that is given up, whether its node was destroyed or moved to another. */
  readonly vacancySets: BitColumn[] = [];
  private readonly machine: Machine;
  private readonly columns = new Set<Column>();
  /** Columns that move with their rows, but that their owner grows. */
  private readonly followers: Column[] = [];
  private hasDoubled = false;
  private free = new OrderedBitSet();

  constructor(machine: Machine) {
    this.machine = machine;
    this.batch = new Column(machine.heap, Int32Array, BATCH);
    this.batch.resize(1);
  }

  /** How many words of a bit column can hold a set bit; a multiple of 4. */
  get words(): number {
    return ((this.limit + 127) >> 7) * 4;
  }

  get holes(): number {
    return this.limit - 1 - this.count;
  }

  get allColumns(): Column[] {
    return [...this.followers, ...this.columns];
  }

  attach<T extends Column>(column: T): T {
    if (this.capacity > 0) column.resize(this.capacity);
    this.columns.add(column);
    return column;
  }

  attachBits(): BitColumn {
    return this.attach(new BitColumn(this.machine.heap));
  }

  follow(column: Column): void {
    this.followers.push(column);
  }

  detach(column: Column): void {
    this.columns.delete(column);
    if (column.bytes > 0) column.resize(0);
  }

  /** Makes sure that `count` more rows can be taken. */
  reserve(count: number): void {
    if (this.count + count > MAX_NODES) {
      throw new HelioError('LIMIT_EXCEEDED', `a scene holds up to ${MAX_NODES} nodes, not ${this.count + count}`);
    }
    if (this.limit + count > this.capacity) this.grow(this.limit + count);
  }

  /** Ends a build: gives back most of the room that doubling left. */
  tighten(): void {
    if (!this.hasDoubled) return;
    this.hasDoubled = false;
    const capacity = nextCapacity(0, this.limit * SPARE_AFTER_BUILD + FEW_ROWS);
    if (capacity < this.capacity) this.resize(capacity);
    for (const column of this.followers) if (column.capacity < this.limit) column.resize(this.capacity);
  }

  /** The nearest free row after `row`. */
  takeAfter(row: number): number {
    const hole = this.limit - 1 > this.count ? this.free.next(row + 1) : -1;
    if (hole >= 0) this.free.delete(hole);
    else if (this.limit >= this.capacity) this.grow(this.limit + 1);
    this.count++;
    return hole >= 0 ? hole : this.limit++;
  }

  release(row: number): void {
    for (let i = 0; i < this.vacancySets.length; i++) this.vacancySets[i].add(row);
    this.free.add(row);
    this.count--;
  }

  /** Moves some of the set bits into `batch`, and returns how many. `after` is the last count, or 0 at first. */
  takeBatch(bits: BitColumn, after: number): number {
    if (!bits.touched) return 0;
    const fromWord = after > 0 ? this.batch.array[after - 1] >> 5 : 0;
    const count = this.machine.kernels.takeRows(bits.address, fromWord, this.words, this.batch.address);
    if (count === 0) bits.touched = false;
    return count;
  }

  /** Copies the next of some rows into `batch`, and returns how many. */
  loadBatch(rows: Int32Array, from: number, to: number): number {
    const count = Math.min(BATCH, to - from);
    const batch = this.batch.array;
    // A view of the rows is garbage, which a steady frame must not make.
    if (count === BATCH) batch.set(rows.subarray(from, from + count));
    else for (let i = 0; i < count; i++) batch[i] = rows[from + i];
    return count;
  }

  /** Copies a row over another, and clears it. The caller mends what refers to it. */
  move(from: number, to: number): void {
    for (const column of this.followers) column.reserve(this.limit);
    for (const column of this.followers) moveItem(column, from, to);
    for (const column of this.columns) moveItem(column, from, to);
  }

  /** Puts the old row `order[i]` in row `i`, and frees all rows after those. */
  permute(order: Int32Array): void {
    for (const column of this.followers) column.reserve(this.limit);
    for (const column of this.allColumns) permuteItems(column, order, this.limit);
    this.limit = order.length;
    this.free = new OrderedBitSet();
  }

  private grow(needed: number): void {
    if (needed > INDEX_MASK) {
      throw new HelioError('LIMIT_EXCEEDED', 'too many nodes were created and destroyed with no update in between');
    }
    // While a scene is being built, the columns double: the matrices and the index will take the room that is left.
    this.hasDoubled = this.followers.every(({ capacity }) => capacity * 2 < needed);
    const wanted = this.hasDoubled ? Math.max(needed, this.capacity * 2) : needed;
    this.machine.expect(wanted);
    this.resize(nextCapacity(this.capacity, wanted));
  }

  private resize(capacity: number): void {
    resizeAll(this.machine.heap, this.columns, Math.min(capacity, INDEX_MASK + 1));
    this.capacity = Math.min(capacity, INDEX_MASK + 1);
  }
}

function moveItem(column: Column, from: number, to: number): void {
  if (column instanceof BitColumn) {
    if (column.has(from)) column.add(to);
    column.delete(from);
    return;
  }
  const { array, width } = column;
  array.copyWithin(to * width, from * width, (from + 1) * width);
  array.fill(0, from * width, (from + 1) * width);
}

function permuteItems(column: Column, order: Int32Array, oldLimit: number): void {
  const { array, width } = column;
  const old = array.slice(0, Math.ceil(oldLimit * width));
  array.fill(0, 0, old.length);
  if (column instanceof BitColumn) {
    for (let row = 0; row < order.length; row++) if (old[order[row] >> 5] & (1 << order[row])) column.add(row);
    return;
  }
  // Rows made together stay together, so whole runs are copied at once.
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && order[end] === order[end - 1] + 1) end++;
    const from = order[start] * width;
    const size = (end - start) * width;
    if (size > 64) array.set(old.subarray(from, from + size), start * width);
    else for (let i = 0; i < size; i++) array[start * width + i] = old[from + i];
  }
}
