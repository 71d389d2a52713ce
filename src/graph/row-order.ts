import type { NodeHandle } from '../base/handles.ts';
import { IntList } from '../base/int-list.ts';
import { LINKS, PARENT } from '../kernels/layout.ts';
import type { Hierarchy } from './hierarchy.ts';
import type { NodeHandles } from './node-handles.ts';
import type { Rows } from './rows.ts';

/** Moving one row by itself costs about as much as this many rows of a full sort. */
const MOVE_COST = 16;
/** So few holes are not worth closing, however small the scene. */
const FEW_HOLES = 1024;

/**
 * Keeps every parent in a lower row than its children, which lets one ascending pass update any
 * set of rows. Only reparenting can break that, and only the subtree in question is moved to mend it.
 */
export class RowOrder {
  /** Rises whenever a node changes its row. */
  revision = 0;
  private mustSort = false;
  private readonly misplaced = new IntList();
  private readonly rows: Rows;
  private readonly handles: NodeHandles;
  private readonly hierarchy: Hierarchy;

  constructor(rows: Rows, handles: NodeHandles, hierarchy: Hierarchy) {
    this.rows = rows;
    this.handles = handles;
    this.hierarchy = hierarchy;
  }

  reparented(node: NodeHandle, row: number): void {
    if (this.hierarchy.parent(row) > row) this.misplaced.push(node);
  }

  /** Has the next `restore` sort, however few the holes. */
  closeHoles(): void {
    this.mustSort = true;
  }

  /** Mends the order. Returns whether it did so by sorting all rows depth first, which also closes the holes. */
  restore(): boolean {
    const { rows } = this;
    const isSparse = rows.holes > Math.max(rows.count, FEW_HOLES);
    const sorts = this.mustSort || isSparse || !this.moveMisplaced(rows.count / MOVE_COST);
    this.mustSort = false;
    if (sorts) this.sortAll();
    this.misplaced.trim();
    return sorts;
  }

  private moveMisplaced(budget: number): boolean {
    const { misplaced, handles, hierarchy } = this;
    for (let moves = 0; misplaced.length > 0; ) {
      const from = handles.find(misplaced.pop());
      if (from === 0 || hierarchy.parent(from) < from) continue;
      if (++moves > budget) return false;
      const to = this.moveBehindParent(from);
      for (let child = hierarchy.firstChild(to); child !== 0; child = hierarchy.nextSibling(child)) {
        hierarchy.links.array[child * LINKS + PARENT] = to;
        if (child < to) misplaced.push(handles.handleOfRow.array[child]);
        moves += 1 / MOVE_COST;
      }
    }
    return true;
  }

  private moveBehindParent(from: number): number {
    const { rows, hierarchy } = this;
    const parent = hierarchy.parent(from);
    const before = hierarchy.nextSibling(from);
    const to = rows.takeAfter(parent);
    hierarchy.unlink(from);
    rows.move(from, to);
    rows.release(from);
    hierarchy.link(to, parent, before);
    this.handles.moved(to);
    this.revision++;
    return to;
  }

  private sortAll(): void {
    const { rows, hierarchy } = this;
    const order = new Int32Array(rows.count + 1);
    const newRow = new Int32Array(rows.limit);
    for (let i = 1, row = hierarchy.firstChild(0); row !== 0; i++, row = hierarchy.next(row, 0)) {
      order[i] = row;
      newRow[row] = i;
    }
    rows.permute(order);
    this.revision++;
    const links = hierarchy.links.array;
    for (let i = 0; i < rows.limit * LINKS; i++) links[i] = newRow[links[i]];
    for (let row = 1; row < rows.limit; row++) this.handles.moved(row);
  }
}
