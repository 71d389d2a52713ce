import { IntList } from '../base/int-list.ts';
import type { Graph } from '../graph/graph.ts';
import { BATCH, LOOSE_WORDS } from '../kernels/layout.ts';
import { Column } from '../memory/column.ts';
import type { BoxTree } from './box-tree.ts';
import { addAll, addLeaves } from './bulk-load.ts';
import { EntryList, LOOSE_REF } from './entry-list.ts';
import { cutIntoLeaves, makeLeaf } from './row-leaves.ts';
import type { SpatialIndex } from './spatial-index.ts';

/** Fewer new rows are too few leaves to tell whether those overlap. */
const MANY_ROWS = 512;
/** New rows that lie further apart than this have filled holes, and have nothing to do with each other. */
const MOST_ROWS_AN_ENTRY = 8;

/** Takes new rows into the index: long stretches of them as whole leaves, and the others as loose entries. */
export class Admission {
  /** Those that wait for an entry, ascending. */
  readonly rows = new IntList();
  private readonly looseBatch: Column<Int32Array>;
  private readonly graph: Graph;
  private readonly index: SpatialIndex;

  constructor(graph: Graph, index: SpatialIndex) {
    this.graph = graph;
    this.index = index;
    this.looseBatch = new Column(graph.machine.heap, Int32Array, LOOSE_WORDS);
  }

  /** Gives all the rows an entry, once their matrices are known. */
  admit(): void {
    const { array: rows, length } = this.rows;
    if (length === 0) return;
    const lists = new Map<BoxTree, EntryList>();
    for (let from = 0, to = 0; from < length; from = to) {
      const tree = this.index.treeFor(rows[from], null) as BoxTree;
      to = this.endOfStretch(tree, from);
      const list = lists.get(tree) ?? new EntryList();
      lists.set(tree, list);
      if (tree.kind === 'static') this.index.staticChangeCount += to - from;
      if (to - from >= MANY_ROWS && rows[to - 1] - rows[from] < (to - from) * MOST_ROWS_AN_ENTRY) {
        addLeaves(tree, this.makeLeaves(tree, rows.subarray(from, to)), list);
      } else {
        for (let at = from; at < to; at += BATCH) this.addLoose(this.graph.rows.loadBatch(rows, at, to), list);
      }
    }
    this.rows.trim();
    for (const [tree, list] of lists) addAll(tree, list);
  }

  /** The first of the rows after `from` that goes to another tree. */
  private endOfStretch(tree: BoxTree, from: number): number {
    const { array, length } = this.rows;
    const { drawables, chunks } = this.graph;
    if (drawables.dynamicCount === 0 && !chunks?.inUse) return length;
    let to = from + 1;
    while (to < length && this.index.treeFor(array[to], null) === tree) to++;
    return to;
  }

  private makeLeaves(tree: BoxTree, rows: Int32Array): number[] {
    const ends = cutIntoLeaves(rows, this.graph.hierarchy.links.array);
    // A sixth more for the pages above them.
    this.index.pool.reserve(Math.ceil(ends.length * 1.17) + 8);
    const columns = { entries: this.index.entries, handles: this.graph.handles.handleOfRow };
    const pages = ends.map((end, i) => makeLeaf(tree, rows, i > 0 ? ends[i - 1] : 0, end, columns));
    for (let from = 0; from < rows.length; from += BATCH)
      this.index.writeBoxes(this.graph.rows.loadBatch(rows, from, rows.length), 0);
    return pages;
  }

  /** Computes the entries of the batch's rows, and adds them to the list. */
  private addLoose(count: number, list: EntryList): void {
    this.looseBatch.reserve(count);
    const { machine, rows, worlds, poses, meshRenderers, drawables, handles } = this.graph;
    machine.kernels.looseBounds(
      rows.batch.address,
      count,
      worlds.values.address,
      poses.flags.address,
      meshRenderers.ids.address,
      drawables.shapes.address,
      this.index.origin.address,
      this.looseBatch.address,
    );
    const loose = this.looseBatch.array;
    const batch = rows.batch.array;
    for (let i = 0; i < count; i++) loose[i * LOOSE_WORDS + LOOSE_REF] = handles.handleOfRow.array[batch[i]];
    list.addAll(loose, count);
    this.index.boundsUpdated += count;
  }
}
