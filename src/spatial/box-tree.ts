import { ABOVE, COUNT, LEVEL, LOOSE_WORDS, PAGE_ENTRIES } from '../kernels/layout.ts';
import { entryWord } from '../kernels/twins/pages.ts';
import { EntryList, LOOSE_REF } from './entry-list.ts';
import type { PagePool } from './page-pool.ts';
import { Partitioner } from './partition.ts';

export type TreeKind = 'static' | 'dynamic' | 'chunks' | 'lights';

export interface TreeOwner {
  /** Tells where a leaf entry now is. */
  entryPlaced(tree: BoxTree, ref: number, entry: number): void;
  /** Tells that the tree's bounds may have changed. */
  treeChanged(): void;
}

/** A leaf with fewer entries is worth dissolving into its neighbours. */
export const THIN_COUNT = 4;

// Scratch. No call that uses one of these runs inside another that uses the same.
const overflow = /* @__PURE__ */ new EntryList(PAGE_ENTRIES + 1);
const halves = /* @__PURE__ */ new Partitioner(PAGE_ENTRIES + 1);
const summaries = /* @__PURE__ */ new EntryList(2);
const rootSummary = /* @__PURE__ */ new EntryList();
const moving = /* @__PURE__ */ new EntryList(PAGE_ENTRIES);

/**
 * A balanced tree of boxes, 16 to a page: an R-tree (Guttman 1984) laid out for SIMD. Every edit
 * touches one path, so nothing is ever rebuilt. The boxes above an edit are right after the pool's `refit`.
 */
export class BoxTree {
  /** 0 while empty. */
  root = 0;
  /** Leaf entries. */
  size = 0;
  readonly id: number;
  readonly kind: TreeKind;
  readonly owner: TreeOwner;
  readonly pool: PagePool;

  constructor(pool: PagePool, kind: TreeKind, owner: TreeOwner) {
    this.pool = pool;
    this.kind = kind;
    this.owner = owner;
    this.id = pool.register(this);
  }

  /** Inserts entry `i` of the list. */
  insert(list: EntryList, i: number): void {
    this.insertAt(0, list, i * LOOSE_WORDS);
    this.size++;
  }

  /** Hangs the leaf that entry `i` of the list stands for in the tree. The caller counts its entries. */
  insertLeaf(list: EntryList, i: number): void {
    this.insertAt(1, list, i * LOOSE_WORDS);
    this.shorten();
  }

  /** Gives an entry the box and key of the list's first. */
  replace(entry: number, list: EntryList): void {
    this.pool.write(entry, list.words, 0, 1);
    this.pool.enqueue(entry >> 4);
  }

  remove(entry: number): void {
    this.size--;
    this.removeAt(entry);
  }

  /** Moves a leaf entry to another tree. */
  transfer(entry: number, target: BoxTree): void {
    moving.length = 0;
    this.pool.read(entry, moving);
    this.remove(entry);
    target.insert(moving, 0);
  }

  /** Moves a whole leaf to another tree, at the cost of one entry. */
  transferLeaf(page: number, target: BoxTree): void {
    const { pool } = this;
    const count = pool.header(page, COUNT);
    moving.length = 0;
    pool.summarise(page, moving);
    this.unhook(page);
    this.size -= count;
    pool.setTree(page, target);
    target.insertLeaf(moving, 0);
    target.size += count;
  }

  /** Frees a page that is not the root, and inserts its entries afresh. */
  dissolve(page: number): void {
    const { pool } = this;
    const level = pool.header(page, LEVEL);
    moving.length = 0;
    pool.readAll(page, moving);
    this.unhook(page);
    pool.free(page);
    for (let i = 0; i < moving.length; i++) this.insertAt(level, moving, i * LOOSE_WORDS);
    this.shorten();
  }

  /** Empties the tree into a list. */
  drain(into: EntryList): void {
    const { pool } = this;
    for (const pages = this.root ? [this.root] : []; pages.length > 0; ) {
      const page = pages.pop() as number;
      if (pool.header(page, LEVEL) === 0) pool.readAll(page, into);
      else for (let lane = 0; lane < pool.header(page, COUNT); lane++) pages.push(pool.ref(page * PAGE_ENTRIES + lane));
      pool.free(page);
    }
    this.root = this.size = 0;
  }

  /** Appends the loose entry at the word `at` to a page that has room. */
  append(page: number, list: EntryList, at: number): void {
    const { pool } = this;
    const lane = pool.header(page, COUNT);
    pool.setHeader(page, COUNT, lane + 1);
    pool.write(page * PAGE_ENTRIES + lane, list.words, at, 1);
    this.placed(page * PAGE_ENTRIES + lane, list.words[at + LOOSE_REF]);
  }

  placed(entry: number, ref: number): void {
    if (this.pool.header(entry >> 4, LEVEL) === 0) this.owner.entryPlaced(this, ref, entry);
    else this.pool.setHeader(ref, ABOVE, entry);
  }

  private insertAt(level: number, list: EntryList, at: number): void {
    const { pool } = this;
    if (this.root === 0) this.root = pool.allocate(this, level);
    while (pool.header(this.root, LEVEL) < level) this.addRoot();
    let page = pool.descend(this.root, pool.header(this.root, LEVEL) - level, list, at);
    let pending = list;
    let word = at;
    while (pool.header(page, COUNT) === PAGE_ENTRIES) {
      page = this.split(page, pending, word);
      pending = summaries;
      word = LOOSE_WORDS;
    }
    this.append(page, pending, word);
    pool.enqueue(page);
  }

  /** Shares a full page's entries and one more with a new page. Returns the page above, which has yet to take `summaries[1]`. */
  private split(page: number, list: EntryList, at: number): number {
    const { pool } = this;
    if (page === this.root) this.addRoot();
    const sibling = pool.allocate(this, pool.header(page, LEVEL));
    overflow.length = 0;
    pool.readAll(page, overflow);
    overflow.addCopy(list.words, at, 1);
    overflow.copyCentres(halves);
    halves.reset();
    halves.cut(0, PAGE_ENTRIES / 2, overflow.length);

    pool.empty(page);
    for (let i = 0; i < overflow.length; i++) {
      this.append(i < PAGE_ENTRIES / 2 ? page : sibling, overflow, halves.order[i] * LOOSE_WORDS);
    }
    summaries.length = 0;
    for (const half of [page, sibling]) {
      pool.summarise(half, summaries);
      pool.enqueue(half);
    }
    const above = pool.header(page, ABOVE);
    pool.write(above, summaries.words, 0, 1);
    return above >> 4;
  }

  private addRoot(): void {
    const { pool } = this;
    const root = pool.allocate(this, pool.header(this.root, LEVEL) + 1);
    rootSummary.length = 0;
    pool.summarise(this.root, rootSummary);
    this.append(root, rootSummary, 0);
    this.root = root;
  }

  /** Cuts a page loose from what is above it. */
  private unhook(page: number): void {
    const above = this.pool.header(page, ABOVE);
    this.pool.setHeader(page, ABOVE, 0);
    if (above !== 0) {
      this.removeAt(above);
    } else {
      this.root = 0;
      this.owner.treeChanged();
    }
  }

  private removeAt(entry: number): void {
    const { pool } = this;
    const page = entry >> 4;
    const count = pool.header(page, COUNT) - 1;
    if (count === 0) {
      this.unhook(page);
      pool.free(page);
      return;
    }
    const last = page * PAGE_ENTRIES + count;
    if (entry !== last) {
      pool.write(entry, pool.pages.array, entryWord(last), 4);
      this.placed(entry, pool.ref(entry));
    }
    pool.clear(last);
    pool.setHeader(page, COUNT, count);
    pool.enqueue(page);
    if (count === THIN_COUNT - 1) pool.thinned.push(page);
    if (count === 1) this.shorten();
  }

  /** Drops roots that hold one page and nothing else. */
  private shorten(): void {
    const { pool } = this;
    while (pool.header(this.root, LEVEL) > 0 && pool.header(this.root, COUNT) === 1) {
      const only = pool.ref(this.root * PAGE_ENTRIES);
      pool.free(this.root);
      pool.setHeader(only, ABOVE, 0);
      pool.enqueue(only);
      this.root = only;
    }
  }
}
