import type { NodeHandle } from '../../base/handles.ts';
import type { Graph } from '../../graph/graph.ts';
import { INDEX_MASK } from '../../kernels/layout.ts';
import type { BitColumn } from '../../memory/bit-column.ts';
import { perGraph } from '../../scene/animation/per-graph.ts';
import type { DisplayFeed, SlotMask } from '../../view/display-feed.ts';
import type { Stop } from '../../view/explain/explanation.ts';
import type { Subject } from '../../view/explain/scene-stages.ts';
import type { VisibilityList } from '../../view/visibility-list.ts';
import type { Workshop } from '../../view/workshop.ts';
import { explainDisplay } from './explain-display.ts';
import { FewRows } from './few-rows.ts';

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
  private ghostMarks = 0;
  /** Set where a row is shown and the rest is not, or the other way round. */
  private readonly shownFlips: BitColumn;
  private readonly ghostFlips: BitColumn;
  private readonly fewShown = new FewRows(this, 'shown');
  private readonly fewGhosts = new FewRows(this, 'ghosted');
  private readonly mask = { bits: new Int32Array(0) as Int32Array, leftOut: 0 as 0 | 1 };
  private mixedChunks = { roots: new Set<NodeHandle>(), revision: -1 };

  constructor(graph: Graph) {
    this.graph = graph;
    this.shownFlips = graph.rows.attachBits();
    this.ghostFlips = graph.rows.attachBits();
  }

  get hasGhosts(): boolean {
    return this.rest === 'ghosted' || this.ghostMarks > 0;
  }

  isShown(row: number): boolean {
    return this.shownFlips.has(row) !== (this.rest === 'shown');
  }

  modeOf(row: number): DisplayMode {
    if (this.isShown(row)) return 'shown';
    return this.ghostFlips.has(row) !== (this.rest === 'ghosted') ? 'ghosted' : 'hidden';
  }

  /** Has whole subtrees show in one way, whatever marks they had. The nodes must be live. */
  mark(nodes: ReadonlySet<NodeHandle>, mode: DisplayMode): void {
    const { handles, hierarchy } = this.graph;
    const changes = new Map<NodeHandle, DisplayMode | undefined>();
    const nested = new Set<NodeHandle>();
    for (const node of this.marks.size > 0 ? nodes : []) {
      const top = handles.rowOfLive(node);
      for (let row = hierarchy.next(top, top); row !== 0; ) {
        const below = handles.handleOfRow.array[row];
        if (this.marks.has(below)) changes.set(below, undefined);
        if (nodes.has(below)) nested.add(below);
        row = nodes.has(below) ? hierarchy.skip(row, top) : hierarchy.next(row, top);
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
    this.ghostMarks = 0;
    for (const mode of marks.values()) if (mode === 'ghosted') this.ghostMarks++;
    this.clearFlips();
    this.follow(marks);
  }

  linked(row: number): void {
    if (this.inherit(row) || this.graph.chunks.inUse) this.revision++;
  }

  destroyed(row: number): void {
    this.shownFlips.delete(row);
    this.ghostFlips.delete(row);
  }

  isUniform(root: NodeHandle): boolean {
    const { chunks, handles, hierarchy } = this.graph;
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
    return (list.ghostsOnly ? this.fewGhosts : this.fewShown).fill(list, workshop);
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
    mask.bits = flips.array;
    mask.leftOut = this.rest === (ghosts ? 'ghosted' : 'shown') ? 1 : 0;
    return mask.leftOut === 1 && !flips.touched ? null : mask;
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
      this.ghostMarks += +(mode === 'ghosted') - +(old === 'ghosted');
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
    const isIdle = this.rest === 'shown' && this.marks.size === 0;
    if (isIdle) this.clearFlips();
    // Any order gives the same result. With parents first, no row is written twice.
    else
      for (const row of Int32Array.from(changed.keys(), (node) => graph.handles.find(node)).sort()) this.inherit(row);
    this.revision++;
    graph.version++;
    graph.plugs.display = isIdle ? null : this;
  }

  /** Brings a subtree in line with its root's mark or parent. Returns whether that changed the root. */
  private inherit(top: number): boolean {
    const { marks, rest, shownFlips, ghostFlips } = this;
    const { hierarchy, handles } = this.graph;
    let differed = false;
    for (let row = top; row !== 0; ) {
      const mode = marks.get(handles.handleOfRow.array[row]) ?? this.modeOf(hierarchy.parent(row));
      if (mode === this.modeOf(row)) {
        row = hierarchy.skip(row, top);
        continue;
      }
      differed = true;
      if ((mode === 'shown') !== (rest === 'shown')) shownFlips.add(row);
      else shownFlips.delete(row);
      if ((mode === 'ghosted') !== (rest === 'ghosted')) ghostFlips.add(row);
      else ghostFlips.delete(row);
      row = hierarchy.next(row, top);
    }
    return differed;
  }

  private clearFlips(): void {
    for (const flips of [this.shownFlips, this.ghostFlips]) {
      if (flips.touched) flips.array.fill(0);
      flips.touched = false;
    }
  }
}

export const displayIn = /* @__PURE__ */ perGraph((graph) => new Display(graph));
