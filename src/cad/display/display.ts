import type { NodeHandle } from '../../base/handles.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { INDEX_MASK } from '../../kernels/layout.ts';
import type { DisplayFeed, SlotMask } from '../../view/display-feed.ts';
import type { Stop } from '../../view/explain/explanation.ts';
import type { Subject } from '../../view/explain/scene-stages.ts';
import type { VisibilityList } from '../../view/visibility-list.ts';
import type { Workshop } from '../../view/workshop.ts';
import { explainDisplay } from './explain-display.ts';
import { Flips } from './flips.ts';
import { listRows } from './list-rows.ts';
import { forSubtreeWords } from './subtree-words.ts';

/** How a node shows. Whatever it is, the node is not drawn while `setVisible` or `setEnabled` hides it. */
export type DisplayMode = 'shown' | 'ghosted' | 'hidden';

export type Marks = Map<NodeHandle, DisplayMode>;

/**
 * A node shows as the nearest mark on it or above it says, and as `rest` says if there is none. Each row keeps only how
 * it differs from the rest, so changing the rest touches no row, and the index never hears of any of this.
 */
export class Display implements DisplayFeed {
  rest: DisplayMode = 'shown';
  /** A destroyed node keeps its mark, as an undo may bring it back. */
  marks: Marks = new Map();
  /** Rises whenever a node may have come to show in another way. */
  revision = 0;
  readonly graph: Graph;
  /** The rows that are shown while the rest is not, or the other way round. */
  private readonly shownFlips: Flips;
  private readonly ghostFlips: Flips;
  /** The rows of the live nodes in `marks`. */
  private readonly marked: Flips;
  private readonly mask = { bits: new Int32Array(0) as Int32Array, leftOut: 0 as 0 | 1 };
  private mixedChunks = { roots: new Set<NodeHandle>(), revision: -1 };

  constructor(graph: Graph) {
    this.graph = graph;
    this.shownFlips = new Flips(graph);
    this.ghostFlips = new Flips(graph);
    this.marked = new Flips(graph);
  }

  get hasGhosts(): boolean {
    return this.rest === 'ghosted' || this.ghostFlips.count > 0;
  }

  isShown(row: number): boolean {
    return this.shownFlips.bits.has(row) !== (this.rest === 'shown');
  }

  modeOf(row: number): DisplayMode {
    if (this.isShown(row)) return 'shown';
    return this.ghostFlips.bits.has(row) !== (this.rest === 'ghosted') ? 'ghosted' : 'hidden';
  }

  /** Has whole subtrees show in one way, whatever marks they had. The nodes must be live. */
  mark(nodes: ReadonlySet<NodeHandle>, mode: DisplayMode): void {
    const { handles, hierarchy } = this.graph;
    const changes = new Map<NodeHandle, DisplayMode | undefined>();
    const nested = new Set<NodeHandle>();
    for (const node of this.marked.count > 0 ? nodes : []) {
      const top = handles.rowOfLive(node);
      for (let row = hierarchy.next(top, top); row !== 0; ) {
        const below = handles.handleOfRow.array[row];
        const isNested = nodes.size > 1 && nodes.has(below);
        if (this.marked.bits.has(row)) changes.set(below, undefined);
        if (isNested) nested.add(below);
        row = isNested ? hierarchy.skip(row, top) : hierarchy.next(row, top);
      }
    }
    for (const node of nodes) {
      // Showing again all that was hidden leaves no mark, and so no cost.
      const inherits =
        mode === 'shown' && (nested.has(node) || this.isShown(hierarchy.parent(handles.rowOfLive(node))));
      changes.set(node, inherits ? undefined : mode);
    }
    this.amend(changes);
  }

  /** Replaces the whole state, at the cost of the subtrees that `marks` names. It keeps the map. */
  reset(rest: DisplayMode, marks: Marks): void {
    const old = { rest: this.rest, marks: this.marks };
    if (marks.size === 0 && old.marks.size === 0 && rest === old.rest) return;
    this.graph.journal.record({ undo: () => this.reset(old.rest, old.marks) });
    this.rest = rest;
    this.marks = marks;
    for (const flips of [this.shownFlips, this.ghostFlips, this.marked]) flips.clear();
    this.follow(marks);
    this.tellTrackers(old.marks);
  }

  linked(row: number): void {
    if (this.inherit(row) || this.graph.chunks?.inUse) this.revision++;
  }

  destroyed(row: number): void {
    this.shownFlips.write(row >> 5, 1 << row, false);
    this.ghostFlips.write(row >> 5, 1 << row, false);
    this.marked.write(row >> 5, 1 << row, false);
  }

  isUniform(root: NodeHandle): boolean {
    const { chunks, handles, hierarchy } = this.graph;
    if (!chunks) return true;
    const revision = this.revision + chunks.revision;
    if (this.mixedChunks.revision !== revision) {
      const roots = new Set<NodeHandle>();
      for (const node of this.marks.keys()) {
        const row = handles.find(node);
        let around = row === 0 ? 0 : chunks.rootOf(hierarchy.parent(row));
        for (; around !== 0 && !roots.has(around); around = chunks.around(around)) roots.add(around);
      }
      this.mixedChunks = { roots, revision };
    }
    return !this.mixedChunks.roots.has(root);
  }

  listFew(list: VisibilityList, workshop: Workshop): boolean {
    const rows = list.ghostsOnly ? this.ghostFlips : this.shownFlips;
    if (this.rest === (list.ghostsOnly ? 'ghosted' : 'shown')) return false;
    return rows.count * list.listingCost <= this.graph.rows.count && listRows(rows, list, workshop);
  }

  sift(list: VisibilityList): void {
    const mask = this.maskOf(list.ghostsOnly);
    if (!mask) return;
    const { bits, leftOut } = mask;
    const rowOfIndex = this.graph.handles.rowOfIndex.array;
    const refs = list.refs.array;
    const keys = list.keys.array;
    let kept = 0;
    for (let i = 0, { count } = list; i < count; i++) {
      const row = rowOfIndex[refs[i] & INDEX_MASK] & INDEX_MASK;
      refs[kept] = refs[i];
      keys[kept] = keys[i];
      kept += ((bits[row >> 5] >> row) & 1) ^ leftOut;
    }
    list.count = kept;
  }

  maskOf(ghosts: boolean): SlotMask | null {
    const { mask } = this;
    const flips = ghosts ? this.ghostFlips : this.shownFlips;
    mask.bits = flips.bits.array;
    mask.leftOut = this.rest === (ghosts ? 'ghosted' : 'shown') ? 1 : 0;
    return mask.leftOut === 1 && flips.count === 0 ? null : mask;
  }

  explain(subject: Subject): Stop {
    return explainDisplay(this, subject);
  }

  /** Sets and removes marks. */
  private amend(changes: Map<NodeHandle, DisplayMode | undefined>): void {
    const { marks } = this;
    const inverse: typeof changes = new Map();
    for (const [node, mode] of changes) {
      const old = marks.get(node);
      if (old === mode) continue;
      inverse.set(node, old);
      if (mode) marks.set(node, mode);
      else marks.delete(node);
    }
    if (inverse.size === 0) return;
    this.graph.journal.record({ undo: () => this.amend(inverse) });
    this.follow(inverse);
  }

  /** Brings the rows in line below the nodes whose marks have changed. */
  private follow(changed: ReadonlyMap<NodeHandle, unknown>): void {
    const { graph } = this;
    const rows = Int32Array.from(changed.keys(), (node) => graph.handles.find(node));
    for (const row of rows) if (row !== 0) this.note(row);
    // Any order gives the same result. With parents first, no row is written twice.
    for (const row of rows.sort()) if (row !== 0) this.inherit(row);
    this.revision++;
    graph.version++;
    this.tellTrackers(changed);
    graph.plugs.display = this.rest === 'shown' && this.marks.size === 0 ? null : this;
  }

  private tellTrackers(nodes: ReadonlyMap<NodeHandle, unknown>): void {
    const { plugs, handles } = this.graph;
    if (!plugs.changes) return;
    for (const node of nodes.keys()) if (handles.find(node) !== 0) plugs.changes.changed(handles.find(node));
  }

  /** Returns the row's mark. */
  private note(row: number): DisplayMode | undefined {
    const mark = this.marks.get(this.graph.handles.handleOfRow.array[row]);
    this.marked.write(row >> 5, 1 << row, mark !== undefined);
    return mark;
  }

  /** Brings a subtree, down to the marks within it, in line with its root's mark or parent. Returns whether it was not. */
  private inherit(top: number): boolean {
    const mode = this.note(top) ?? this.modeOf(this.graph.hierarchy.parent(top));
    if (mode === this.modeOf(top)) return false;
    const flipsShown = (mode === 'shown') !== (this.rest === 'shown');
    const flipsGhost = (mode === 'ghosted') !== (this.rest === 'ghosted');
    forSubtreeWords(this.graph.hierarchy.links.array, top, this.marked.bits.array, (word, mask) => {
      this.shownFlips.write(word, mask, flipsShown);
      this.ghostFlips.write(word, mask, flipsGhost);
    });
    return true;
  }
}

export const displayIn = /* @__PURE__ */ perGraph((graph) => new Display(graph));
