import { LOOSE_WORDS, PAGE_ENTRIES } from '../kernels/layout.ts';
import type { BoxTree } from './box-tree.ts';
import { EntryList, LOOSE_REF } from './entry-list.ts';
import { Partitioner } from './partition.ts';

/** Entries per page when loading. The two spare lanes let a scene churn without splitting every page at once. */
const FILL = 14;

/**
 * Adds many entries. If they at least double the tree, it is laid out anew, top down, which gives
 * tighter pages and costs less than inserting them; so the cost always follows the number added.
 */
export function addAll(tree: BoxTree, list: EntryList): void {
  if (list.length <= PAGE_ENTRIES || list.length < tree.size) {
    for (let i = 0; i < list.length; i++) tree.insert(list, i);
    return;
  }
  // Splitting the leaves evenly, level by level, makes less than one upper page for every 6 below.
  tree.pool.reserve(Math.ceil((list.length / FILL) * 1.17) + 8);
  tree.drain(list);
  new Loader(tree, list).load();
}

class Loader {
  private readonly tree: BoxTree;
  private readonly list: EntryList;
  private readonly partitioner: Partitioner;
  private readonly leafCount: number;
  /** A page's box is not known until its own entries are in. The refit writes it. */
  private readonly placeholder = new EntryList();

  constructor(tree: BoxTree, list: EntryList) {
    this.tree = tree;
    this.list = list;
    this.partitioner = new Partitioner(list.length);
    this.leafCount = Math.ceil(list.length / FILL);
    list.copyCentres(this.partitioner);
  }

  load(): void {
    let level = 0;
    while (FILL ** level < this.leafCount) level++;
    this.tree.root = this.page(level, 0, this.leafCount);
    this.tree.size = this.list.length;
    this.tree.pool.refit();
  }

  private firstEntryOf(leaf: number): number {
    return Math.floor((leaf * this.list.length) / this.leafCount);
  }

  /** Makes the page that spans the leaves from `from` up to `to`. Its depth of calls is the logarithm of their number. */
  private page(level: number, from: number, to: number): number {
    const { tree, list } = this;
    const page = tree.pool.allocate(tree, level);
    if (level > 0) {
      this.fill(page, level, from, to, Math.ceil((to - from) / FILL ** (level - 1)));
      return page;
    }
    const { order } = this.partitioner;
    for (let i = this.firstEntryOf(from), end = this.firstEntryOf(to); i < end; i++) {
      tree.append(page, list, order[i] * LOOSE_WORDS);
    }
    tree.pool.enqueue(page);
    return page;
  }

  private fill(page: number, level: number, from: number, to: number, children: number): void {
    if (children === 1) {
      const child = this.page(level - 1, from, to);
      this.placeholder.words[LOOSE_REF] = child;
      this.tree.append(page, this.placeholder, 0);
      return;
    }
    const { partitioner } = this;
    const start = this.firstEntryOf(from);
    const end = this.firstEntryOf(to);
    const slabs = partitioner.slabsFor(start, end, children);
    const childAt = (slab: number): number => Math.round((slab * children) / slabs);
    const leafAt = (slab: number): number => from + Math.round(((to - from) * childAt(slab)) / children);
    const places: number[] = [];
    for (let slab = 1; slab < slabs; slab++) places.push(this.firstEntryOf(leafAt(slab)));
    partitioner.cutAll(start, places, end);
    for (let slab = 0; slab < slabs; slab++) {
      this.fill(page, level, leafAt(slab), leafAt(slab + 1), childAt(slab + 1) - childAt(slab));
    }
  }
}
