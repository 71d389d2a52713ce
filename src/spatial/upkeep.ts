import { IntList } from '../base/int-list.ts';
import type { Graph } from '../graph/graph.ts';
import {
  ABOVE,
  COUNT,
  FORMED_SIZE,
  HEADER,
  KEY_MASK,
  LEVEL,
  MAX_OFFSET,
  PAGE_ENTRIES,
  TICK_SHIFT,
} from '../kernels/layout.ts';
import { type BoxTree, THIN_COUNT } from './box-tree.ts';
import { CROWDING, type PagePool } from './page-pool.ts';
import type { Region } from './region.ts';
import { countIntrusions, regroup } from './regroup.ts';

/** Ticks run from 1 to 255; 0 marks an entry that has not moved. */
const TICKS = 255;
/** A mover that has stood still for this many frames goes back to the static index. */
const REST_FRAMES = 120;
/** A leaf with this many movers goes to the dynamic index whole, and stays whole: that is one move, and keeps its order. */
const MOVERS_OF_A_LEAF = 4;
/** The patrol visits each page once in this many frames, or as many as its cap allows. */
const PATROL_FRAMES = 32;
const PATROL_CAP = 2048;
/** Entries that a frame may move between pages, at about 0.3 µs each; and one more for this many boxes that it updated. */
const BASE_BUDGET = 192;
const UPDATES_PER_MOVE = 32;
/** A page is dissolved when its entries have drifted apart to this many times its first size. */
const BLOAT = 2;
/**
 * A page is regrouped when it is more crowded than this, and `WORSE` times as crowded as regrouping last left it.
 * From 0.25 to 0.6, a shuffled grid of 40,000 ends within 1.7 times the box tests of a fresh one.
 */
const CROWDED = 0.5;
const WORSE = 1.25;
/** In moves of an entry: the cost of measuring a page's crowding, and that of regrouping, for each entry. */
const MEASURE_COST = 3;
const REGROUP_COST = 1 / 2;

/**
 * Keeps the trees in shape, a bounded amount each frame: it moves what moves to the dynamic index and
 * what rests back, dissolves pages that have thinned or spread, and regroups those that overlap. An index is right
 * without it, only slower.
 */
export class Upkeep {
  /** What the bounds kernel stamps on the entries that move in this frame. */
  tick = 1;
  private budget = 0;
  private patrolled = 0;
  /** For how many more pages the patrol looks at static trees too. They are left alone while nothing disturbs them. */
  private staticWatch = 0;
  private readonly written = new IntList();
  private readonly graph: Graph;
  private readonly pool: PagePool;

  constructor(graph: Graph, pool: PagePool) {
    this.graph = graph;
    this.pool = pool;
  }

  /** Moves the static entries that were just stamped, as far as the budget goes. Returns how many were stamped. */
  promoteMovers(boundsUpdated: number): number {
    const { pool, written } = this;
    this.budget = BASE_BUDGET + boundsUpdated / UPDATES_PER_MOVE;
    if (boundsUpdated === 0 || pool.staticLeaves === 0) return 0;
    for (let page = pool.nextQueued(0); page > 0; page = pool.nextQueued(page)) {
      if (pool.header(page, LEVEL) === 0 && pool.treeOf(page)?.kind === 'static') written.push(page);
    }
    let stamped = 0;
    for (let i = 0; i < written.length; i++) stamped += this.promoteFrom(written.array[i]);
    written.length = 0;
    return stamped;
  }

  /** Tells that boxes changed in place in a static tree. The next round of the patrol looks at those trees too. */
  watchStatic(): void {
    this.staticWatch = this.pool.limit;
  }

  /** Ends a frame. Returns how many entries went back to a static index. */
  tidy(): number {
    const { pool } = this;
    this.budget = Math.max(this.budget, BASE_BUDGET);
    while (pool.thinned.length > 0 && this.budget > 0) {
      const page = pool.thinned.pop();
      if (pool.header(page, COUNT) < THIN_COUNT) this.dissolve(page);
    }
    let rested = 0;
    const isQuiet = pool.restlessPages === 0 && this.staticWatch === 0;
    const visits = isQuiet ? 0 : Math.min(Math.ceil((pool.limit - 1) / PATROL_FRAMES), PATROL_CAP);
    for (let i = 0; i < visits && this.budget > 0; i++) {
      this.patrolled = this.patrolled + 1 < pool.limit ? this.patrolled + 1 : 1;
      const tree = pool.treeOf(this.patrolled);
      if (tree !== null && tree.kind !== 'static') rested += this.inspect(tree, this.patrolled);
      else if (tree !== null && this.staticWatch > 0) this.untangle(tree, this.patrolled);
      if (this.staticWatch > 0) this.staticWatch--;
    }
    this.budget = 0;
    this.tick = (this.tick % TICKS) + 1;
    return rested;
  }

  private promoteFrom(page: number): number {
    const { pool } = this;
    const first = page * PAGE_ENTRIES;
    let stamped = 0;
    let moving = 0;
    let lanes = 0;
    for (let lane = 0; lane < pool.header(page, COUNT); lane++) {
      const key = pool.key(first + lane);
      if (key >>> TICK_SHIFT === 0) continue;
      stamped++;
      if (this.budget > 0 && this.mobilityOf(first + lane) !== 'static') {
        lanes |= 1 << lane;
        moving++;
      } else {
        pool.setKey(first + lane, key & KEY_MASK);
        this.watchStatic();
      }
    }
    const region = pool.treeOf(page)?.owner as Region;
    if (moving >= MOVERS_OF_A_LEAF && !this.holdsPinned(page)) lanes = (1 << pool.header(page, COUNT)) - 1;
    this.transfer(page, lanes, region.still, region.moving);
    return stamped;
  }

  private inspect(tree: BoxTree, page: number): number {
    const { pool } = this;
    const mayRest = tree.kind === 'dynamic' && pool.header(page, LEVEL) === 0 && !this.isLively(page);
    let rested = 0;
    let lanes = 0;
    for (let lane = 0; mayRest && lane < pool.header(page, COUNT); lane++) {
      const entry = page * PAGE_ENTRIES + lane;
      if (this.hasMoved(entry) || this.mobilityOf(entry) === 'dynamic') continue;
      lanes |= 1 << lane;
      rested++;
    }
    if (lanes !== 0) this.transfer(page, lanes, tree, (tree.owner as Region).still);
    else if (this.isBloated(page)) this.dissolve(page);
    else this.untangle(tree, page);
    return rested;
  }

  private hasMoved(entry: number): boolean {
    const stamp = this.pool.key(entry) >>> TICK_SHIFT;
    return stamp !== 0 && (this.tick - stamp + TICKS) % TICKS < REST_FRAMES;
  }

  /** Whether enough of a leaf moves to keep the rest with it. Old stamps are wiped, before the ticks come round. */
  private isLively(page: number): boolean {
    const { pool } = this;
    let moving = 0;
    for (let entry = page * PAGE_ENTRIES, end = entry + pool.header(page, COUNT); entry < end; entry++) {
      if (this.hasMoved(entry)) moving++;
      else pool.setKey(entry, pool.key(entry) & KEY_MASK);
    }
    return moving >= MOVERS_OF_A_LEAF;
  }

  private holdsPinned(page: number): boolean {
    for (let lane = 0; lane < this.pool.header(page, COUNT); lane++) {
      if (this.mobilityOf(page * PAGE_ENTRIES + lane) === 'static') return true;
    }
    return false;
  }

  private untangle(tree: BoxTree, page: number): void {
    const { pool } = this;
    if (pool.header(page, LEVEL) === 0) return;
    const { f32 } = pool.machine.heap;
    const settled = (pool.headers.address >> 2) + page * HEADER + CROWDING;
    const before = countIntrusions(pool, page) / pool.header(page, COUNT);
    this.budget -= MEASURE_COST;
    if (before <= Math.max(CROWDED, f32[settled] * WORSE)) return;
    this.budget -= regroup(tree, page) * REGROUP_COST;
    f32[settled] = countIntrusions(pool, page) / pool.header(page, COUNT);
    if (tree.kind === 'static') this.watchStatic();
    // Only a real gain reopens the page above, so that boxes which truly overlap are not regrouped for ever.
    const above = pool.header(page, ABOVE);
    if (above !== 0 && f32[settled] * WORSE < before) pool.setHeader(above >> 4, CROWDING, 0);
  }

  private transfer(page: number, lanes: number, from: BoxTree, to: BoxTree): void {
    const count = this.pool.header(page, COUNT);
    if (count >= THIN_COUNT && lanes === (1 << count) - 1) {
      from.transferLeaf(page, to);
      if (to.kind === 'static') this.watchStatic();
      this.budget--;
      return;
    }
    // Last lane first, because a removal fills its gap from the end.
    for (let lane = count - 1; lane >= 0; lane--) {
      if ((lanes & (1 << lane)) === 0) continue;
      from.transfer(page * PAGE_ENTRIES + lane, to);
      this.budget--;
    }
  }

  private isBloated(page: number): boolean {
    const { pool } = this;
    const above = pool.header(page, ABOVE);
    if (above === 0) return false;
    const { f32 } = pool.machine.heap;
    const box = pool.boxWord(above);
    let size = 0;
    for (let at = box; at < box + MAX_OFFSET; at += 4) size += f32[at + MAX_OFFSET] - f32[at];
    const formed = (pool.headers.address >> 2) + page * HEADER + FORMED_SIZE;
    if (f32[formed] === 0) f32[formed] = size;
    return size > f32[formed] * BLOAT;
  }

  private dissolve(page: number): void {
    const { pool } = this;
    if (pool.header(page, ABOVE) === 0) return;
    this.budget -= pool.header(page, COUNT);
    pool.treeOf(page)?.dissolve(page);
  }

  private mobilityOf(entry: number) {
    const { handles, meshRenderers } = this.graph;
    return meshRenderers.drawableAt(handles.rowOfLive(this.pool.ref(entry)))?.renderer.mobility;
  }
}
