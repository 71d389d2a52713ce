import { IntList } from '../../base/int-list.ts';
import { HAS_COMPONENT, KEY_MASK } from '../../kernels/layout.ts';
import type { VisibilityList } from '../../view/visibility-list.ts';
import type { Workshop } from '../../view/workshop.ts';
import type { Display, DisplayMode } from './display.ts';

/** Listing a node and testing its box costs about as much as this many entries of a walk that is then sifted. */
const LISTING_COST = 16;

/** The rows that show in one way, while they are few. A pass over those costs nothing for the rest of the scene. */
export class FewRows {
  private readonly display: Display;
  private readonly mode: DisplayMode;
  private readonly rows = new IntList();
  private readonly box = new Float64Array(6);
  private areFew = false;
  private revision = -1;

  constructor(display: Display, mode: DisplayMode) {
    this.display = display;
    this.mode = mode;
  }

  /** Returns false, with the list left empty, if the index has to be walked. */
  fill(list: VisibilityList, { graph, index }: Workshop): boolean {
    const { display, rows, box } = this;
    const { chunks, handles, poses, order } = graph;
    if (display.rest === this.mode) return false;
    if (this.revision !== display.revision + order.revision) this.areFew = this.findRows();
    this.revision = display.revision + order.revision;
    if (!this.areFew || rows.length > list.mostListed) return false;
    list.reserve(rows.length);
    for (let i = 0; i < rows.length; i++) {
      const row = rows.array[i];
      // The row's node may have been destroyed since.
      if (display.modeOf(row) !== this.mode) continue;
      const node = handles.handleOfRow.array[row];
      // Only the walk chooses between a chunk and its proxy.
      if (chunks.count > 0 && poses.flags.array[row * 2] & HAS_COMPONENT && chunks.peek(node)?.proxy) {
        list.count = 0;
        return false;
      }
      const entry = index.entries.array[row];
      const key = entry === 0 ? 0 : index.pool.key(entry) & KEY_MASK;
      if (key === 0 || (chunks.count > 0 && chunks.detachedRootOf(row) !== 0)) continue;
      list.boxesTested++;
      if (list.volume.admitsBox(index.worldBox(entry, box))) list.push(node, key);
    }
    return true;
  }

  /** Returns whether they are few. It stops as soon as they are not. */
  private findRows(): boolean {
    const { marks, graph } = this.display;
    const { handles, hierarchy } = graph;
    const { rows } = this;
    const most = graph.rows.count / LISTING_COST;
    rows.length = 0;
    for (const [node, mode] of marks) {
      const top = mode === this.mode ? handles.find(node) : 0;
      for (let row = top; row !== 0; ) {
        if (rows.length >= most) return false;
        const isOwn = row === top || !marks.has(handles.handleOfRow.array[row]);
        if (isOwn) rows.push(row);
        row = isOwn ? hierarchy.next(row, top) : hierarchy.skip(row, top);
      }
    }
    return true;
  }
}
