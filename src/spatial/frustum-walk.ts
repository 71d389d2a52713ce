import { LEVEL, PAGE_ENTRIES, WALK_FORWARD, WALK_PLANES, WALK_TESTED, WALK_WORDS } from '../kernels/layout.ts';
import { Column, nextCapacity, resizeAll } from '../memory/column.ts';
import type { Heap } from '../memory/heap.ts';
import type { BoxTree } from './box-tree.ts';
import type { Planes } from './planes.ts';
import type { SpatialIndex } from './spatial-index.ts';

/** The refs and keys of the entries that a walk found. */
export class FoundList {
  count = 0;
  readonly refs: Column<Int32Array>;
  readonly keys: Column<Int32Array>;
  private readonly heap: Heap;

  constructor(heap: Heap) {
    this.heap = heap;
    this.refs = new Column(heap, Int32Array);
    this.keys = new Column(heap, Int32Array);
  }

  reserve(count: number): void {
    const { refs, keys } = this;
    if (count > refs.capacity) resizeAll(this.heap, [refs, keys], nextCapacity(refs.capacity, count));
  }

  push(ref: number, key: number): void {
    this.reserve(this.count + 1);
    this.refs.array[this.count] = ref;
    this.keys.array[this.count++] = key;
  }

  dispose(): void {
    this.count = 0;
    if (this.refs.bytes > 0) resizeAll(this.heap, [this.refs, this.keys], 0);
  }
}

/** Runs the cull kernel over trees, against one volume at a time. */
export class FrustumWalk {
  private planeCount = 0;
  private readonly state: Column<Float32Array>;
  private readonly index: SpatialIndex;

  constructor(index: SpatialIndex) {
    this.index = index;
    this.state = new Column(index.pool.machine.heap, Float32Array, WALK_WORDS);
  }

  /** Since `aim`. */
  get boxesTested(): number {
    return this.index.pool.machine.heap.i32[(this.state.address >> 2) + WALK_TESTED];
  }

  /** Entries will come roughly in the order opposite to `back`. */
  aim({ count, values }: Planes, back: ArrayLike<number>): void {
    if (this.state.bytes === 0) this.state.resize(1);
    const state = this.state.array;
    const origin = this.index.origin.array;
    this.planeCount = count;
    state[WALK_TESTED] = 0;
    for (let axis = 0; axis < 3; axis++) state[WALK_FORWARD + axis] = -back[axis];
    for (let at = 0; at < count * 4; at += 4) {
      let distance = values[at + 3];
      for (let axis = 0; axis < 3; axis++) {
        state[WALK_PLANES + at + axis] = values[at + axis];
        distance += values[at + axis] * origin[axis];
      }
      state[WALK_PLANES + at + 3] = distance;
    }
  }

  /** Appends the tree's drawn entries that may be in the volume. */
  collect(tree: BoxTree, found: FoundList): void {
    const { root, size, pool } = tree;
    if (root === 0 || pool.split?.collect(tree, found, this.state, this.planeCount)) return;
    for (;;) {
      const count = pool.machine.kernels.cull(
        pool.pages.address,
        root,
        pool.header(root, LEVEL),
        this.state.address,
        this.planeCount,
        found.refs.address,
        found.keys.address,
        found.count,
        found.refs.capacity,
      );
      if (count >= 0) {
        found.count = count;
        return;
      }
      // The list is sized by what is seen, not by what exists, so it may take a few tries to find out.
      found.reserve(Math.min(Math.max(found.refs.capacity * 2, size >> 4), found.count + size) + PAGE_ENTRIES);
    }
  }
}
