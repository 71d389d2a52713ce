import { IntList } from '../base/int-list.ts';
import {
  ABOVE,
  COUNT,
  FORMED_SIZE,
  HEADER,
  KEY_OFFSET,
  LEVEL,
  LOOSE_WORDS,
  MAX_OFFSET,
  PAGE_ENTRIES,
  PAGE_WORDS,
  QUEUE_NEXT,
  REF_OFFSET,
  TREE,
} from '../kernels/layout.ts';
import type { Machine } from '../kernels/machine.ts';
import { enqueue, entryWord, fitToPage } from '../kernels/twins/pages.ts';
import { Column, resizeAll } from '../memory/column.ts';
import type { BoxTree } from './box-tree.ts';
import { type EntryList, LOOSE_REF } from './entry-list.ts';
import type { SplitWork } from './split-work.ts';

/** A word of the header that no kernel reads. A float: how crowded the page was left when it was last regrouped, or 0. */
export const CROWDING = 6;

const PLUS_INFINITY_BITS = 0x7f800000;
const MINUS_INFINITY_BITS = 0xff800000 | 0;

/** The pages that all the trees of one scene are made of. `layout.ts` draws a page and its header. */
export class PagePool {
  readonly pages: Column<Int32Array>;
  readonly headers: Column<Int32Array>;
  /** One more than the highest page handed out. */
  limit = 1;
  /** Leaves of static trees. */
  staticLeaves = 0;
  /** Pages of all other trees. */
  restlessPages = 0;
  /** Leaves that removals left nearly empty. */
  readonly thinned = new IntList();
  readonly machine: Machine;
  /** Null while the scene has one thread. */
  split: SplitWork | null = null;
  private readonly trees: (BoxTree | null)[] = [null];
  private readonly freeTrees = new IntList();
  readonly freePages = new IntList();
  /** Where a refit lists the roots that it reached. */
  readonly roots: Column<Int32Array>;
  /** Where a kernel reads or writes one loose entry. */
  private readonly loose: Column<Int32Array>;

  constructor(machine: Machine) {
    const { heap } = machine;
    this.machine = machine;
    this.pages = new Column(heap, Int32Array, PAGE_WORDS);
    this.headers = new Column(heap, Int32Array, HEADER);
    this.roots = new Column(heap, Int32Array);
    this.loose = new Column(heap, Int32Array, LOOSE_WORDS);
  }

  /** Those with an item for each page. */
  get columns(): Column[] {
    return [this.pages, this.headers, this.roots];
  }

  /** Pages in use. */
  get count(): number {
    return this.limit - 1 - this.freePages.length;
  }

  /** Returns the id that the tree's pages carry. */
  register(tree: BoxTree): number {
    const id = this.freeTrees.length > 0 ? this.freeTrees.pop() : this.trees.length;
    this.trees[id] = tree;
    return id;
  }

  unregister(tree: BoxTree): void {
    this.trees[tree.id] = null;
    this.freeTrees.push(tree.id);
  }

  /** Null for a free page. */
  treeOf(page: number): BoxTree | null {
    return this.trees[this.header(page, TREE)];
  }

  setTree(page: number, tree: BoxTree | null): void {
    this.tally(page, this.treeOf(page), -1);
    this.tally(page, tree, 1);
    this.setHeader(page, TREE, tree?.id ?? 0);
  }

  header(page: number, field: number): number {
    return this.headers.array[page * HEADER + field];
  }

  setHeader(page: number, field: number, value: number): void {
    this.headers.array[page * HEADER + field] = value;
  }

  ref(entry: number): number {
    return this.pages.array[entryWord(entry) + REF_OFFSET];
  }

  key(entry: number): number {
    return this.pages.array[entryWord(entry) + KEY_OFFSET];
  }

  setKey(entry: number, key: number): void {
    this.pages.array[entryWord(entry) + KEY_OFFSET] = key;
  }

  /** Where the entry's min x is in the heap's `f32`. */
  boxWord(entry: number): number {
    return (this.pages.address >> 2) + entryWord(entry);
  }

  /** Makes room for `count` more pages. */
  reserve(count: number): void {
    const needed = this.limit + count - this.freePages.length;
    const { capacity } = this.pages;
    if (needed <= capacity) return;
    if (this.loose.bytes === 0) this.loose.resize(1);
    resizeAll(this.machine.heap, this.columns, Math.ceil(Math.max(needed, capacity * 1.25) + 8));
    // Page 0 is no page, and serves as the pattern of an empty one.
    for (let lane = 0; lane < PAGE_ENTRIES; lane++) this.clear(lane);
  }

  allocate(tree: BoxTree, level: number): number {
    this.reserve(1);
    const page = this.freePages.length > 0 ? this.freePages.pop() : this.limit++;
    this.setHeader(page, LEVEL, level);
    this.setTree(page, tree);
    this.empty(page);
    return page;
  }

  /** The page may still be in the refit queue, which then takes it for the root of no tree. */
  free(page: number): void {
    this.setTree(page, null);
    this.setHeader(page, ABOVE, 0);
    this.freePages.push(page);
  }

  empty(page: number): void {
    this.pages.array.copyWithin(page * PAGE_WORDS, 0, PAGE_WORDS);
    this.setHeader(page, COUNT, 0);
    this.setHeader(page, FORMED_SIZE, 0);
    this.setHeader(page, CROWDING, 0);
  }

  clear(entry: number): void {
    const words = this.pages.array;
    const at = entryWord(entry);
    words[at] = words[at + 4] = words[at + 8] = PLUS_INFINITY_BITS;
    words[at + MAX_OFFSET] = words[at + MAX_OFFSET + 4] = words[at + MAX_OFFSET + 8] = MINUS_INFINITY_BITS;
    words[at + KEY_OFFSET] = 0;
  }

  /** Copies eight words, `step` apart, over an entry. */
  write(entry: number, from: Int32Array, at: number, step: number): void {
    const words = this.pages.array;
    const to = entryWord(entry);
    for (let i = 0; i < LOOSE_WORDS; i++) words[to + i * 4] = from[at + i * step];
  }

  read(entry: number, into: EntryList): void {
    into.addCopy(this.pages.array, entryWord(entry), 4);
  }

  readAll(page: number, into: EntryList): void {
    for (let lane = 0; lane < this.header(page, COUNT); lane++) this.read(page * PAGE_ENTRIES + lane, into);
  }

  /** Adds the entry that would stand for a page one level up. */
  summarise(page: number, into: EntryList): void {
    fitToPage(this.machine.heap, this.pages.address >> 2, page, this.loose.address >> 2, 1);
    this.loose.array[LOOSE_REF] = page;
    into.addCopy(this.loose.array, 0, 1);
  }

  /** `summarise` for many queued pages that hang from nothing, by the kernel: for one refit they hang from spare pages. */
  summariseAll(pages: readonly number[], into: EntryList): void {
    const spare = Math.ceil(pages.length / PAGE_ENTRIES);
    this.reserve(spare + this.freePages.length);
    const first = this.limit * PAGE_ENTRIES;
    for (let i = 0; i < pages.length; i++) this.setHeader(pages[i], ABOVE, first + i);
    this.refit();
    for (let i = 0; i < pages.length; i++) {
      this.setHeader(pages[i], ABOVE, 0);
      this.read(first + i, into);
      into.words[i * LOOSE_WORDS + LOOSE_REF] = pages[i];
    }
  }

  /** The page `steps` levels below `page` that suits an entry best. The entries on the way are widened to hold it. */
  descend(page: number, steps: number, list: EntryList, at: number): number {
    if (steps === 0) return page;
    const loose = this.loose.array;
    for (let i = 0; i < 6; i++) loose[i] = list.words[at + i];
    return this.machine.kernels.descend(this.pages.address, page, steps, this.loose.address);
  }

  /** Has the entries above the page fitted to it at the next `refit`. */
  enqueue(page: number): void {
    enqueue(this.headers.array, 0, page);
  }

  /** The page after `page` in the refit queue, or the first for 0. Not above 0 at the end. */
  nextQueued(page: number): number {
    return this.headers.capacity > 0 ? this.header(page, QUEUE_NEXT) : 0;
  }

  refit(): void {
    if (this.nextQueued(0) <= 0) return;
    const count =
      this.split?.refit() ?? this.machine.kernels.refit(this.pages.address, this.headers.address, this.roots.address);
    for (let i = 0; i < count; i++) this.treeOf(this.roots.array[i])?.owner.treeChanged();
  }

  private tally(page: number, tree: BoxTree | null, change: number): void {
    if (tree === null) return;
    if (tree.kind !== 'static') this.restlessPages += change;
    else if (this.header(page, LEVEL) === 0) this.staticLeaves += change;
  }
}
