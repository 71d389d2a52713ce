import { FIRST_CHILD, LINKS, NEXT, PARENT, PREVIOUS } from '../kernels/layout.ts';
import { Column } from '../memory/column.ts';
import type { Heap } from '../memory/heap.ts';
import type { Rows } from './rows.ts';

/** Who is whose child, and in what order, by row. Every walk is a loop. */
export class Hierarchy {
  readonly links: Column<Int32Array>;

  constructor(heap: Heap, rows: Rows) {
    this.links = rows.attach(new Column(heap, Int32Array, LINKS));
  }

  parent(row: number): number {
    return this.links.array[row * LINKS + PARENT];
  }

  firstChild(row: number): number {
    return this.links.array[row * LINKS + FIRST_CHILD] ?? 0;
  }

  nextSibling(row: number): number {
    return this.links.array[row * LINKS + NEXT];
  }

  /** The row after `row` in a depth-first walk of the subtree of `root`, or 0 at its end. */
  next(row: number, root: number): number {
    return this.firstChild(row) || this.skip(row, root);
  }

  /** The same, leaving out the descendants of `row`. */
  skip(row: number, root: number): number {
    const links = this.links.array;
    for (let at = row; at !== root; at = links[at * LINKS + PARENT]) {
      if (links[at * LINKS + NEXT] !== 0) return links[at * LINKS + NEXT];
    }
    return 0;
  }

  /** Whether `row` is `root` or below it. It costs the depth of `row` or the size of the subtree, whichever is less. */
  contains(root: number, row: number): boolean {
    for (let up = row, within = root; up !== 0 && within !== 0; within = this.next(within, root)) {
      if (up === root) return true;
      up = this.parent(up);
    }
    return false;
  }

  /** Links a row that has no parent in front of the child `before`, or last if that is 0. */
  link(row: number, parent: number, before: number): void {
    const links = this.links.array;
    const first = links[parent * LINKS + FIRST_CHILD];
    links[row * LINKS + PARENT] = parent;
    links[row * LINKS + NEXT] = before;
    if (first === 0) {
      links[parent * LINKS + FIRST_CHILD] = links[row * LINKS + PREVIOUS] = row;
      return;
    }
    const backLink = (before || first) * LINKS + PREVIOUS;
    const previous = links[backLink];
    links[row * LINKS + PREVIOUS] = previous;
    links[backLink] = row;
    links[before === first ? parent * LINKS + FIRST_CHILD : previous * LINKS + NEXT] = row;
  }

  /** Takes a row from its parent. It keeps its children. */
  unlink(row: number): void {
    const links = this.links.array;
    const parent = links[row * LINKS + PARENT];
    const first = links[parent * LINKS + FIRST_CHILD];
    const next = links[row * LINKS + NEXT];
    const previous = links[row * LINKS + PREVIOUS];
    links[row === first ? parent * LINKS + FIRST_CHILD : previous * LINKS + NEXT] = next;
    links[(next || first) * LINKS + PREVIOUS] = previous;
    links[row * LINKS + PARENT] = links[row * LINKS + NEXT] = links[row * LINKS + PREVIOUS] = 0;
  }
}
