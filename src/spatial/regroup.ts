// Mends a tree whose entries have moved far, one page at a time. Regrouping a page sorts two levels;
// doing so at each level in turn, a few times over, sorts the whole tree with no rebuild.
import { COUNT, LOOSE_WORDS, MAX_OFFSET, PAGE_ENTRIES } from '../kernels/layout.ts';
import type { BoxTree } from './box-tree.ts';
import { EntryList } from './entry-list.ts';
import type { PagePool } from './page-pool.ts';
import { Partitioner } from './partition.ts';

const pooled = /* @__PURE__ */ new EntryList();
const summary = /* @__PURE__ */ new EntryList();
const boxes = /* @__PURE__ */ new Float32Array(PAGE_ENTRIES * 6);
let partitioner: Partitioner | undefined;

/**
 * How often the centre of one of a page's boxes lies in another. For each box, that is the page's crowding: near 0 if
 * it is tidy, and near 15 if scrambled. Unlike a sum of sizes, it reads the same for a street, a city and a cloud, and
 * beside a sky dome.
 */
export function countIntrusions(pool: PagePool, page: number): number {
  const { f32 } = pool.machine.heap;
  const count = pool.header(page, COUNT);
  for (let lane = 0; lane < count; lane++) {
    const from = pool.boxWord(page * PAGE_ENTRIES + lane);
    for (let axis = 0; axis < 3; axis++) {
      boxes[lane * 6 + axis] = f32[from + axis * 4];
      boxes[lane * 6 + axis + 3] = f32[from + axis * 4 + MAX_OFFSET];
    }
  }
  let held = 0;
  for (let own = 0; own < count * 6; own += 6) {
    const x = (boxes[own] + boxes[own + 3]) / 2;
    const y = (boxes[own + 1] + boxes[own + 4]) / 2;
    const z = (boxes[own + 2] + boxes[own + 5]) / 2;
    for (let at = 0; at < count * 6; at += 6) {
      if (x < boxes[at] || x > boxes[at + 3] || z < boxes[at + 2] || z > boxes[at + 5]) continue;
      if (y >= boxes[at + 1] && y <= boxes[at + 4]) held++;
    }
  }
  return held - count;
}

/** Deals the entries of the pages below `page` out among those pages again, by place. Returns how many there were. */
export function regroup(tree: BoxTree, page: number): number {
  const { pool } = tree;
  const first = page * PAGE_ENTRIES;
  const count = pool.header(page, COUNT);
  pooled.length = 0;
  for (let lane = 0; lane < count; lane++) pool.readAll(pool.ref(first + lane), pooled);
  partitioner ??= new Partitioner(PAGE_ENTRIES ** 2);
  pooled.copyCentres(partitioner);
  partitioner.reset();
  halve(partitioner, 0, count, count);

  for (let lane = 0; lane < count; lane++) {
    const below = pool.ref(first + lane);
    pool.empty(below);
    for (let i = shareStart(lane, count), end = shareStart(lane + 1, count); i < end; i++) {
      tree.append(below, pooled, partitioner.order[i] * LOOSE_WORDS);
    }
    summary.length = 0;
    pool.summarise(below, summary);
    tree.replace(first + lane, summary);
  }
  return pooled.length;
}

const shareStart = (share: number, shares: number): number => Math.floor((share * pooled.length) / shares);

function halve(points: Partitioner, from: number, to: number, shares: number): void {
  if (to - from < 2) return;
  const middle = (from + to) >> 1;
  points.cut(shareStart(from, shares), shareStart(middle, shares), shareStart(to, shares));
  halve(points, from, middle, shares);
  halve(points, middle, to, shares);
}
