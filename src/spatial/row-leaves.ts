// Nodes that were made one after another mostly lie together: the parts of a car, the links of a chain. Leaves that
// follow the rows then need no sorting, and an update writes their boxes in the order of memory.
import { COUNT, LINKS, LOOSE_WORDS, PAGE_ENTRIES, PARENT, REF_OFFSET } from '../kernels/layout.ts';
import { entryWord } from '../kernels/twins/pages.ts';
import type { BoxTree } from './box-tree.ts';
import type { EntryList } from './entry-list.ts';

/** With more leaves of one size in a cube of that size, their rows are no guide to where they are. */
const MOST_IN_A_CELL = 4;

/**
 * Where each leaf ends in a list of ascending rows. A group of rows ends at a gap, which is a node with no mesh, and
 * where the hierarchy goes back up. A leaf takes whole groups while they fit, and a large group is split evenly.
 */
export function cutIntoLeaves(rows: Int32Array, links: Int32Array): number[] {
  const ends: number[] = [];
  let start = 0;
  for (let from = 0, to = 1; from < rows.length; from = to++) {
    for (let row = rows[from]; to < rows.length && rows[to] === row + 1; row++, to++) {
      if (links[(row + 1) * LINKS + PARENT] < links[row * LINKS + PARENT]) break;
    }
    if (to - start <= PAGE_ENTRIES) continue;
    if (from - start >= PAGE_ENTRIES / 2) {
      ends.push(from);
      start = from;
    }
    const leaves = Math.ceil((to - start) / PAGE_ENTRIES);
    if (leaves === 1) continue;
    for (let i = 1; i <= leaves; i++) ends.push(start + Math.round(((to - start) * i) / leaves));
    start = to;
  }
  if (start < rows.length) ends.push(rows.length);
  return ends;
}

/** Gives some rows the entries of a new leaf that hangs from nothing. Their boxes are still to be written. */
export function makeLeaf(tree: BoxTree, rows: Int32Array, from: number, to: number, columns: LeafColumns): number {
  const { pool } = tree;
  const page = pool.allocate(tree, 0);
  const words = pool.pages.array;
  const entries = columns.entries.array;
  const handles = columns.handles.array;
  pool.setHeader(page, COUNT, to - from);
  for (let i = from, entry = page * PAGE_ENTRIES; i < to; i++, entry++) {
    entries[rows[i]] = entry;
    words[entryWord(entry) + REF_OFFSET] = handles[rows[i]];
  }
  return page;
}

/** By row. */
export interface LeafColumns {
  readonly entries: { readonly array: Int32Array };
  readonly handles: { readonly array: Int32Array };
}

/** Marks the boxes that overlap many others of their size. Two cells may share a count, which only costs a sort. */
export function findCrowded({ floats, length }: EntryList): Uint8Array {
  const counts = new Int32Array(2 ** Math.ceil(Math.log2(length * 8)));
  const cells = new Int32Array(length);
  for (let i = 0, at = 0; i < length; i++, at += LOOSE_WORDS) {
    const side = Math.max(
      floats[at + 3] - floats[at],
      floats[at + 4] - floats[at + 1],
      floats[at + 5] - floats[at + 2],
    );
    const level = Math.round(Math.log2(side));
    const perUnit = 0.5 / 2 ** level;
    let hash = level | 0;
    for (let axis = at; axis < at + 3; axis++) {
      hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + Math.floor((floats[axis] + floats[axis + 3]) * perUnit);
    }
    cells[i] = (Math.imul(hash, 0x9e3779b1) >>> 4) & (counts.length - 1);
    counts[cells[i]]++;
  }
  const crowded = new Uint8Array(length);
  for (let i = 0; i < length; i++) crowded[i] = +(counts[cells[i]] > MOST_IN_A_CELL);
  return crowded;
}
