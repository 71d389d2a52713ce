import { mapPoint } from '../base/affine.ts';
import { IntList } from '../base/int-list.ts';
import type { Graph, RowObserver } from '../graph/graph.ts';
import { BATCH, BOX_LIMIT, MAX_OFFSET } from '../kernels/layout.ts';
import { Column } from '../memory/column.ts';
import { Admission } from './admission.ts';
import type { BoxTree } from './box-tree.ts';
import type { LightIndex } from './light-index.ts';
import { PagePool } from './page-pool.ts';
import { Regions } from './regions.ts';
import { Upkeep } from './upkeep.ts';

/** Within this distance of the index's origin, a box is padded by 2 mm at most. */
const NEAR_ENOUGH = 4096;
/** The origin follows a scene that is this many of its own sizes away, where the padding is 0.01% of that size. */
const FAR_SIZES = 256;

/** The world box of every node with a mesh, in trees that follow the graph's changes. */
export class SpatialIndex implements RowObserver {
  readonly pool: PagePool;
  readonly regions: Regions;
  /** Null until a view lists lights. */
  lights: LightIndex | null = null;
  /** Each row's entry; 0 for none. The entry is the only place where its box is kept. */
  readonly entries: Column<Int32Array>;
  /** Boxes are floats relative to this point, so that a scene far from the world's origin keeps them tight. */
  readonly origin: Column<Float64Array>;
  /** Since the caller last cleared them: boxes computed, and entries that came, went or changed in a static tree. */
  boundsUpdated = 0;
  staticChangeCount = 0;
  /** Boxes written for rows that moved, since the last `settle`. */
  moved = 0;
  /** For work during which the heap may move. */
  private readonly originCopy = new Float64Array(3);
  private readonly upkeep: Upkeep;
  private readonly admission: Admission;
  private readonly restyled = new IntList();
  private readonly graph: Graph;

  constructor(graph: Graph) {
    const { machine, rows, handles } = graph;
    this.graph = graph;
    this.pool = new PagePool(machine);
    this.entries = rows.attach(new Column(machine.heap, Int32Array));
    this.origin = new Column(machine.heap, Float64Array, 3);
    this.origin.resize(1);
    this.regions = new Regions(this.pool, (node, entry) => {
      this.entries.array[handles.rowOfLive(node)] = entry;
    });
    this.upkeep = new Upkeep(graph, this.pool);
    this.admission = new Admission(graph, this);
    graph.observer = this;
  }

  /** Changes with each frame, as upkeep may then move entries without any edit. */
  get tick(): number {
    return this.upkeep.tick;
  }

  /** The tree that holds the row's entry, or null. */
  treeOf(row: number): BoxTree | null {
    const entry = this.entries.array[row];
    return entry === 0 ? null : this.pool.treeOf(entry >> 4);
  }

  /** An entry's box in world space: min x, y, z, max x, y, z. */
  worldBox(entry: number, out: Float64Array): Float64Array {
    const { f32 } = this.graph.machine.heap;
    const origin = this.origin.array;
    const at = this.pool.boxWord(entry);
    for (let axis = 0; axis < 3; axis++) {
      out[axis] = f32[at + axis * 4] + origin[axis];
      out[axis + 3] = f32[at + axis * 4 + MAX_OFFSET] + origin[axis];
    }
    return out;
  }

  rowDestroyed(row: number): void {
    const tree = this.treeOf(row);
    if (!tree) return;
    if (tree.kind === 'static') this.staticChangeCount++;
    tree.remove(this.entries.array[row]);
    this.entries.array[row] = 0;
  }

  /** Before the matrices: takes out the entries that no longer belong, and notes the rows that need a new box. */
  takeRestyled(): void {
    const { rows, restyled, meshRenderers } = this.graph;
    for (let count = rows.takeBatch(restyled, 0); count > 0; count = rows.takeBatch(restyled, count)) {
      const batch = rows.batch.array;
      const [entries, ids] = [this.entries.array, meshRenderers.ids.array];
      for (let i = 0; i < count; i++) {
        if (entries[batch[i]] !== 0) this.restyle(batch[i]);
        else if (ids[batch[i]] !== 0) this.admission.rows.push(batch[i]);
      }
    }
  }

  /** Updates the boxes of the rows in the batch, whose matrices were just computed. */
  followBatch(count: number): void {
    this.moved += this.writeBoxes(count, this.upkeep.tick);
  }

  /** After the matrices: brings every tree up to date. */
  settle(endsFrame: boolean): void {
    const { upkeep } = this;
    this.staticChangeCount += upkeep.promoteMovers(this.moved);
    this.moved = 0;
    this.rewrite(this.restyled);
    const newcomers = this.admission.rows;
    if (newcomers.length > 0 && newcomers.length === this.graph.meshRenderers.count) this.startNear(newcomers.array[0]);
    this.admission.admit();
    if (endsFrame) this.staticChangeCount += upkeep.tidy();
    this.fit();
    if (this.followScene()) this.fit();
  }

  /** Ends a frame in which nothing changed. */
  idle(): void {
    this.staticChangeCount += this.upkeep.tidy();
    if (this.pool.nextQueued(0) > 0) this.fit();
  }

  private fit(): void {
    const origin = this.originCopy;
    origin.set(this.origin.array);
    this.lights?.settle(origin);
    this.regions.settle(origin);
  }

  private restyle(row: number): void {
    const current = this.treeOf(row);
    const wanted = this.treeFor(row, current);
    if (wanted !== current) {
      this.rowDestroyed(row);
      if (wanted) this.admission.rows.push(row);
    } else if (!this.graph.worlds.dirty.has(row)) {
      this.restyled.push(row);
    }
  }

  /** The tree that a row should be in, which is `current` unless its mesh, chunk or hint says otherwise. */
  treeFor(row: number, current: BoxTree | null): BoxTree | null {
    const drawable = this.graph.meshRenderers.drawableAt(row);
    if (drawable === null) return null;
    const { still, moving } = this.regions.of(this.graph.chunks?.rootOf(row) ?? 0);
    const { mobility } = drawable.renderer;
    return mobility === 'dynamic' || (mobility === 'auto' && current === moving) ? moving : still;
  }

  /** Of the batch's rows that have an entry. Returns how many do. */
  writeBoxes(count: number, tick: number): number {
    const { machine, rows, worlds, poses, meshRenderers, drawables } = this.graph;
    const written = machine.kernels.worldBounds(
      rows.batch.address,
      count,
      worlds.values.address,
      poses.flags.address,
      meshRenderers.ids.address,
      drawables.shapes.address,
      this.origin.address,
      this.entries.address,
      this.pool.pages.address,
      this.pool.headers.address,
      tick,
    );
    this.boundsUpdated += written;
    return written;
  }

  /** Recomputes boxes that changed without moving, and empties the list. */
  private rewrite(rows: IntList): void {
    const { array, length } = rows;
    for (let from = 0; from < length; from += BATCH) this.writeBoxes(this.graph.rows.loadBatch(array, from, length), 0);
    const before = this.staticChangeCount;
    for (let i = 0; i < length; i++) if (this.treeOf(array[i])?.kind === 'static') this.staticChangeCount++;
    if (this.staticChangeCount > before) this.upkeep.watchStatic();
    rows.trim();
  }

  /** With no entry yet, the origin can go wherever the first one is. */
  private startNear(row: number): void {
    const { worlds, meshRenderers } = this.graph;
    const point = mapPoint(worlds.affine(row), meshRenderers.drawableAt(row)?.anchor ?? [0, 0, 0]);
    const distance = Math.hypot(...point.map((value, axis) => value - this.origin.array[axis]));
    if (distance > NEAR_ENOUGH && distance < BOX_LIMIT) this.moveOrigin(point);
  }

  /** Moves the origin to a scene that has left it far behind, as when its root is put on the Earth's surface. */
  private followScene(): boolean {
    const { floats, length } = this.regions.summarise(this.regions.outermost, this.origin.array);
    if (length === 0) return false;
    let size = 0;
    let distance = 0;
    for (let axis = 0; axis < 3; axis++) {
      size = Math.max(size, floats[axis + 3] - floats[axis]);
      distance = Math.max(distance, Math.abs(floats[axis] + floats[axis + 3]) / 2);
    }
    if (distance <= Math.max(NEAR_ENOUGH, size * FAR_SIZES)) return false;
    this.moveOrigin(this.origin.array.map((value, axis) => value + (floats[axis] + floats[axis + 3]) / 2));
    const { restyled, boundsUpdated } = this;
    for (let row = 1; row < this.graph.rows.limit; row++) if (this.entries.array[row] !== 0) restyled.push(row);
    this.rewrite(restyled);
    this.boundsUpdated = boundsUpdated;
    return true;
  }

  private moveOrigin(point: ArrayLike<number>): void {
    this.origin.array.set(point);
    this.lights?.placeAnew();
    this.regions.fitter?.placeAnew();
  }
}
