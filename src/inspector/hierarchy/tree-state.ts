import { signal } from '@preact/signals';
import type { NodeHandle, Scene } from 'helio-scene';
import type { Changes } from 'helio-scene/edit';
import { NodeSearch, SLICE_MS } from '../editing/node-search.ts';
import { Pace } from '../state/costly.ts';
import type { Selection } from '../state/selection.ts';
import { ROW_HEIGHT, Scroller } from '../ui/virtual-list.tsx';
import { Outline } from './outline.ts';

/** What the tree of one scene lists, be it the outline or the results of a search, and where the keyboard is in it. */
export class TreeState {
  readonly scene: Scene;
  readonly outline: Outline;
  readonly scroller = new Scroller();
  /** Rises when the rows have changed. */
  readonly listing = signal(0);
  readonly query = signal('');
  /** The row that has the keyboard. */
  readonly cursor = signal<NodeHandle | null>(null);
  readonly renaming = signal<NodeHandle | null>(null);
  private readonly selection: Selection;
  private readonly pace = new Pace();
  /** Where a range that is selected with Shift starts. */
  private anchor: NodeHandle | null = null;
  /** The selection that the tree itself last made, and need not scroll to. */
  private ownSelection: readonly NodeHandle[] | null = null;
  private isBehind = true;
  private search: NodeSearch | null = null;
  private searchMs = 0;
  private found: readonly NodeHandle[] | null = null;

  constructor(scene: Scene, selection: Selection) {
    this.scene = scene;
    this.selection = selection;
    this.outline = new Outline(scene);
  }

  /** Whether the rows are the results of a search, which have no levels. */
  get isFlat(): boolean {
    return this.found !== null;
  }

  get isSearching(): boolean {
    return this.search !== null && this.search.found === this.found;
  }

  get count(): number {
    return this.found?.length ?? this.outline.count;
  }

  nodeAt(row: number): NodeHandle {
    return this.found ? this.found[row] : this.outline.nodeAt(row);
  }

  rowOf(node: NodeHandle | null): number {
    if (node === null) return -1;
    return this.found ? this.found.indexOf(node) : this.outline.rowOf(node);
  }

  /** The rows of a scene that runs follow at their pace, in `catchUp`. */
  notice({ created, destroyed, changed }: Changes): void {
    const mayDiffer = this.isFlat ? changed.length > 0 : this.outline.isRearranged;
    this.isBehind ||= mayDiffer || created.length > 0 || destroyed.length > 0;
  }

  /** Once a frame; and with `atOnce`, after the user's own edit. */
  catchUp(atOnce = false): void {
    if (this.search) this.goOnSearching(this.search);
    else if (this.isBehind && (atOnce || this.pace.wait() === 0)) this.relist();
  }

  relist(): void {
    this.isBehind = false;
    if (this.query.peek().trim()) {
      this.search = new NodeSearch(this.scene, this.query.peek());
      this.searchMs = 0;
      this.found ??= this.search.found;
      this.goOnSearching(this.search);
    } else this.keepingPlace(() => this.pace.run(() => this.outline.list()));
  }

  setQuery(text: string): void {
    this.query.value = text;
    this.search = this.found = null;
    this.scroller.offset = 0;
    this.relist();
    if (!this.isFlat) this.reveal(this.selection.active);
  }

  setOpen(node: NodeHandle | null, open: boolean, deep = false): void {
    this.outline.setOpen(node, open, deep);
    this.relist();
    const cursor = this.cursor.peek();
    if (cursor !== null && this.rowOf(cursor) < 0) this.cursor.value = node;
  }

  /** Opens and scrolls to a selection that was made elsewhere. */
  followSelection(): void {
    if (this.selection.nodes !== this.ownSelection) this.reveal(this.selection.active);
  }

  /** As a click does: with `range`, from the anchor to the row; with `toggle`, beside what is selected. */
  select(row: number, { range = false, toggle = false } = {}): void {
    const { selection } = this;
    const node = this.nodeAt(row);
    if (!this.scene.has(node)) return;
    const from = range ? this.rowOf(this.anchor) : -1;
    if (from >= 0) {
      const nodes = this.nodesOfRows(from, row);
      if (toggle) selection.add(nodes);
      else selection.set(nodes);
    } else {
      if (toggle) selection.toggle(node);
      else selection.set([node]);
      this.anchor = node;
    }
    this.ownSelection = selection.nodes;
    this.goTo(row);
  }

  selectAll(): void {
    if (this.count > 0) this.selection.set(this.nodesOfRows(0, this.count - 1));
    this.ownSelection = this.selection.nodes;
  }

  goTo(row: number): void {
    this.cursor.value = this.nodeAt(row);
    this.scroller.reveal(row);
  }

  reveal(node: NodeHandle | null): void {
    if (node === null || !this.scene.has(node)) return;
    if (!this.isFlat && (this.outline.openTo(node) || this.isBehind || this.rowOf(node) < 0)) this.relist();
    const row = this.rowOf(node);
    if (row < 0) return;
    this.cursor.value = this.anchor = node;
    this.scroller.reveal(row, true);
  }

  private nodesOfRows(from: number, to: number): NodeHandle[] {
    const step = Math.sign(to - from);
    const nodes: NodeHandle[] = [];
    for (let i = 0; i <= Math.abs(to - from); i++) {
      const node = this.nodeAt(from + i * step);
      if (this.scene.has(node)) nodes.push(node);
    }
    return nodes;
  }

  /** New results fill the list as they come. Those of a search that is done again replace it at the end. */
  private goOnSearching(search: NodeSearch): void {
    const start = performance.now();
    search.advance(SLICE_MS);
    this.searchMs += performance.now() - start;
    this.keepingPlace(() => {
      if (!search.isDone) return;
      this.found = search.found;
      this.search = null;
      this.pace.spent(this.searchMs);
    });
  }

  /** Rows that come and go above the screen leave what is on it where it is. A cursor whose node goes keeps its row. */
  private keepingPlace(change: () => void): void {
    const { scroller } = this;
    const { first, end } = scroller;
    const shown = Array.from({ length: Math.max(Math.min(end, this.count) - first, 0) }, (_, i) =>
      this.nodeAt(first + i),
    );
    const cursorAt = shown.indexOf(this.cursor.peek() as NodeHandle);
    change();
    scroller.count = this.count;
    // The user's own edit may have moved the selected rows away.
    const kept = shown.findIndex((node) => this.scene.has(node) && !this.selection.has(node));
    const row = scroller.offset > 0 && kept >= 0 ? this.rowOf(shown[kept]) : -1;
    if (row >= 0) scroller.offset += (row - first - kept) * ROW_HEIGHT;
    scroller.clamp();
    if (cursorAt >= 0 && !this.scene.has(shown[cursorAt]) && this.count > 0) {
      this.cursor.value = this.nodeAt(Math.min(first + cursorAt, this.count - 1));
    }
    this.listing.value = this.listing.peek() + 1;
  }
}
