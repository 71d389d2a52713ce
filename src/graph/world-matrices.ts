import { IntList } from '../base/int-list.ts';
import { Listeners } from '../base/listeners.ts';
import { ALWAYS, WORLD } from '../kernels/layout.ts';
import type { Machine } from '../kernels/machine.ts';
import type { BitColumn } from '../memory/bit-column.ts';
import { Column } from '../memory/column.ts';
import type { Hierarchy } from './hierarchy.ts';
import type { Poses } from './poses.ts';
import type { Rows } from './rows.ts';

/** A read recomputes up to this many ancestors and remembers nothing, so that reads and writes of ordinary trees share no state. */
const SHALLOW = 48;
/** A longer path is computed in several goes. */
const PATH_BATCH = 256;
/** A sweep costs about as much per row as following links does per row reached, divided by this. */
const SWEEP_SHARE = 16;

/** Where each row is in the world, and which rows were written since that was last worked out. */
export class WorldMatrices {
  readonly values: Column<Float64Array>;
  /** Rows that were written. `spread` adds their descendants. */
  readonly dirty: BitColumn;
  /** Writes since the last `spread`. */
  writes = 0;
  /** Called when `tracksReads` has changed. */
  readonly trackingChanges = new Listeners();
  /**
   * Between a read of a deep node and the next update: the rows whose matrix is out of date. The
   * descendants of each are in it too, so a read stops climbing at the first row that is not.
   */
  private unresolved: BitColumn | null = null;
  private unresolvedStore: BitColumn | null = null;
  private readonly path = new IntList();
  private readonly pathBatch: Column<Int32Array>;
  private readonly machine: Machine;
  private readonly rows: Rows;
  private readonly hierarchy: Hierarchy;
  private readonly poses: Poses;

  constructor(machine: Machine, rows: Rows, hierarchy: Hierarchy, poses: Poses) {
    this.machine = machine;
    this.rows = rows;
    this.hierarchy = hierarchy;
    this.poses = poses;
    this.dirty = rows.attachBits();
    this.pathBatch = new Column(machine.heap, Int32Array, PATH_BATCH);
    // The largest column grows when it is needed, so building a scene does not copy it step after step.
    this.values = new Column(machine.heap, Float64Array, WORLD);
    rows.follow(this.values);
  }

  /** Whether a write must go through `markDirty`, rather than set its bit and count itself. */
  get tracksReads(): boolean {
    return this.unresolved !== null;
  }

  markDirty(row: number): void {
    this.dirty.array[row >> 5] |= 1 << row;
    this.writes++;
    if (this.unresolved !== null) this.markUnresolved(this.unresolved, row);
  }

  forget(row: number): void {
    this.dirty.delete(row);
    this.unresolved?.delete(row);
  }

  /** Brings the matrix and the inherited flags of one row up to date, and returns where the matrix is in `values`. */
  resolve(row: number): number {
    if (this.writes > 0 || row === 0) {
      this.reserve();
      if (!this.findShallowPath(row)) this.findDeepPath(row);
      const { path, pathBatch } = this;
      while (path.length > 0) {
        const count = Math.min(path.length, PATH_BATCH);
        for (let i = 0; i < count; i++) pathBatch.array[i] = path.pop();
        this.compute(pathBatch, count);
      }
      path.trim();
    }
    return row * WORLD;
  }

  /** A copy of the row's matrix, up to date. */
  affine(row: number): Float64Array {
    const at = this.resolve(row);
    return this.values.array.slice(at, at + WORLD);
  }

  /** Makes room for every row's matrix. */
  reserve(): void {
    this.values.reserve(this.rows.limit);
    if (this.pathBatch.bytes > 0) return;
    this.pathBatch.resize(1);
    const { array } = this.values;
    array[0] = array[5] = array[10] = 1;
    this.poses.flags.array[1] = ALWAYS;
  }

  /** Starts an update: adds the descendants of the dirty rows, which must be in parent-first order. */
  spread(): void {
    if (this.writes === 0) return;
    const { kernels } = this.machine;
    const { dirty, rows } = this;
    const spread = this.writes * SWEEP_SHARE > rows.limit ? kernels.spreadBySweep : kernels.spreadByLinks;
    // The sweep reads the links of every row in a word, and the capacity is a whole number of words.
    spread(dirty.address, rows.words, this.hierarchy.links.address);
    dirty.touched = true;
    this.writes = 0;
    if (this.unresolved === null) return;
    this.unresolved = null;
    this.trackingChanges.call();
  }

  /** Computes the first `count` rows of `batch`. */
  compute(batch: Column<Int32Array>, count: number): void {
    const { positions, quaternions, scales, flags, shears } = this.poses;
    this.machine.kernels.worldMatrices(
      batch.address,
      count,
      this.hierarchy.links.address,
      positions.address,
      quaternions.address,
      scales.address,
      shears.address,
      flags.address,
      this.values.address,
    );
  }

  /** Lists the rows from `row` up to its highest dirty ancestor, unless the root is too far. */
  private findShallowPath(row: number): boolean {
    const { path, hierarchy, dirty } = this;
    let needed = 0;
    for (let at = row; at !== 0; at = hierarchy.parent(at)) {
      if (path.length === SHALLOW) {
        path.length = 0;
        return false;
      }
      path.push(at);
      if (dirty.has(at)) needed = path.length;
    }
    path.length = needed;
    return true;
  }

  private findDeepPath(row: number): void {
    const unresolved = this.unresolved ?? this.startTracking();
    for (let at = row; unresolved.has(at); at = this.hierarchy.parent(at)) {
      unresolved.delete(at);
      this.path.push(at);
    }
  }

  private startTracking(): BitColumn {
    this.unresolvedStore ??= this.rows.attachBits();
    const unresolved = this.unresolvedStore;
    unresolved.array.fill(0);
    const words = this.dirty.array;
    for (let word = 0; word < words.length; word++) {
      for (let bit = 0; words[word] !== 0 && bit < 32; bit++) {
        if (words[word] & (1 << bit)) this.markUnresolved(unresolved, word * 32 + bit);
      }
    }
    this.unresolved = unresolved;
    this.trackingChanges.call();
    return unresolved;
  }

  private markUnresolved(unresolved: BitColumn, root: number): void {
    const { hierarchy } = this;
    for (let row = root; row !== 0; ) {
      const known = unresolved.has(row);
      unresolved.add(row);
      row = known ? hierarchy.skip(row, root) : hierarchy.next(row, root);
    }
  }
}
