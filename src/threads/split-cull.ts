import { LEVEL, STACK_ITEM, WALK_TESTED } from '../kernels/layout.ts';
import {
  CULL_SUBTREE,
  JOB_KEYS,
  JOB_PAGES,
  JOB_REFS,
  JOB_STAGED,
  JOB_WALK,
  JOIN_FOUND,
  SUBTREE_FOUND,
  SUBTREE_START,
  SUBTREE_TESTED,
} from '../kernels/threads/layout.ts';
import { Column } from '../memory/column.ts';
import type { Heap } from '../memory/heap.ts';
import type { BoxTree } from '../spatial/box-tree.ts';
import type { FoundList } from '../spatial/frustum-walk.ts';
import type { Jobs } from './jobs.ts';
import { TUNING } from './tuning.ts';

/** This thread walks the top of a tree. Each subtree that it reaches is a task, and their results are joined in order. */
export class SplitCull {
  /** Stack items. */
  private readonly subtrees: Column<Int32Array>;
  /** Room for a ref and a key of each entry that a subtree could have. */
  private readonly staged: Column<Int32Array>;
  private readonly heap: Heap;
  private readonly jobs: Jobs;

  constructor(heap: Heap, jobs: Jobs) {
    this.heap = heap;
    this.jobs = jobs;
    this.subtrees = new Column(heap, Int32Array, STACK_ITEM);
    this.staged = new Column(heap, Int32Array, 2);
  }

  collect(tree: BoxTree, found: FoundList, walk: Column, planeCount: number): boolean {
    const { pool, root } = tree;
    const { jobs, subtrees, heap } = this;
    const level = pool.header(root, LEVEL);
    if (tree.size < TUNING.leastEntries || level <= TUNING.subtreeLevel || !jobs.isOpen) return false;
    subtrees.reserve(pool.limit);
    const foundBefore = found.count;
    const testedBefore = heap.i32[(walk.address >> 2) + WALK_TESTED];
    const count = jobs.kernels.findSubtrees(
      pool.pages.address,
      root,
      level,
      walk.address,
      planeCount,
      TUNING.subtreeLevel,
      subtrees.address,
    );
    let isWhole = count >= TUNING.leastSubtrees;
    const step = TUNING.mostSubtrees;
    for (let from = 0; from < count && isWhole; from += step) {
      isWhole = this.cullSome(pool.pages, from, Math.min(step, count - from), found, walk);
    }
    if (isWhole) return true;
    found.count = foundBefore;
    heap.i32[(walk.address >> 2) + WALK_TESTED] = testedBefore;
    return false;
  }

  release(): void {
    this.heap.resize(new Map([this.subtrees, this.staged].map((column) => [column, 0])));
  }

  private cullSome(pages: Column, from: number, count: number, found: FoundList, walk: Column): boolean {
    const { jobs, staged, heap } = this;
    const shift = (TUNING.subtreeLevel + 1) * 4;
    jobs.reserve(count, 0);
    staged.reserve(count << shift);
    const items = (this.subtrees.address >> 2) + from * STACK_ITEM;
    heap.i32.copyWithin(jobs.tasks.address >> 2, items, items + count * STACK_ITEM);
    jobs.record.array[JOB_PAGES] = pages.address;
    jobs.record.array[JOB_WALK] = walk.address;
    jobs.record.array[JOB_STAGED] = staged.address;
    jobs.post(CULL_SUBTREE, count, shift);
    if (!jobs.finish()) return false;

    const records = jobs.tasks.array;
    let end = found.count;
    for (let at = 0; at < count * STACK_ITEM; at += STACK_ITEM) {
      records[at + SUBTREE_START] = end;
      end += records[at + SUBTREE_FOUND];
      heap.i32[(walk.address >> 2) + WALK_TESTED] += records[at + SUBTREE_TESTED];
    }
    found.reserve(end);
    found.count = end;
    jobs.record.array[JOB_STAGED] = staged.address;
    jobs.record.array[JOB_REFS] = found.refs.address;
    jobs.record.array[JOB_KEYS] = found.keys.address;
    jobs.post(JOIN_FOUND, count, shift);
    return jobs.finish();
  }
}
