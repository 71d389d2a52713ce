import { COUNT, LOOSE_WORDS, PAGE_ENTRIES } from '../kernels/layout.ts';
import type { BoxTree } from './box-tree.ts';
import { EntryList, LOOSE_REF } from './entry-list.ts';
import { Partitioner } from './partition.ts';
import { findCrowded } from './row-leaves.ts';

/** Entries per page when loading. The two spare lanes let a scene churn without splitting every page at once. */
const FILL = 14;
/** With a larger share of crowded leaves, sorting all entries is quicker than inserting theirs, and gives a better tree. */
const MOST_CROWDED = 1 / 8;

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
  new Loader(tree, list, 0).load();
  tree.size = list.length;
}

/**
 * Adds leaves that hang from nothing, and whose boxes are written. Those that overlap many others are freed, and
 * their entries go to `loose`, as do those of a tree that is smaller than what comes.
 */
export function addLeaves(tree: BoxTree, pages: readonly number[], loose: EntryList): void {
  const { pool } = tree;
  const leaves = new EntryList(pages.length);
  pool.summariseAll(pages, leaves);
  const crowded = findCrowded(leaves);
  if (crowded.reduce((sum, each) => sum + each, 0) > pages.length * MOST_CROWDED) crowded.fill(1);
  let size = 0;
  leaves.length = 0;
  for (let i = 0; i < pages.length; i++) {
    if (crowded[i]) {
      pool.readAll(pages[i], loose);
      pool.free(pages[i]);
    } else {
      size += pool.header(pages[i], COUNT);
      leaves.addCopy(leaves.words, i * LOOSE_WORDS, 1);
    }
  }
  if (size > tree.size) {
    tree.drain(loose);
    new Loader(tree, leaves, 1).load();
  } else {
    for (let i = 0; i < leaves.length; i++) tree.insertLeaf(leaves, i);
  }
  tree.size += size;
}

/** Lays out a tree over a list of entries, which go into pages of the level `base`. It calls those its leaves. */
class Loader {
  private readonly base: number;
  private readonly tree: BoxTree;
  private readonly list: EntryList;
  private readonly partitioner: Partitioner;
  private readonly leafCount: number;
  /** A page's box is not known until its own entries are in. The refit writes it. */
  private readonly placeholder = new EntryList();

  constructor(tree: BoxTree, list: EntryList, base: number) {
    this.base = base;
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
    this.tree.pool.refit();
  }

  private firstEntryOf(leaf: number): number {
    return Math.floor((leaf * this.list.length) / this.leafCount);
  }

  /** Makes the page that spans the leaves from `from` up to `to`. Its depth of calls is the logarithm of their number. */
  private page(level: number, from: number, to: number): number {
    const { tree, list } = this;
    const page = tree.pool.allocate(tree, this.base + level);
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
