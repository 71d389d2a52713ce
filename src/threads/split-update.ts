import {
  FIT_LEAVES,
  JOB_DIRTY,
  JOB_DRAWABLES,
  JOB_ENTRIES,
  JOB_FLAGS,
  JOB_HEADERS,
  JOB_LIMIT,
  JOB_LINKS,
  JOB_ORIGIN,
  JOB_PAGES,
  JOB_POSITIONS,
  JOB_QUATERNIONS,
  JOB_SCALES,
  JOB_SHAPES,
  JOB_SHEARS,
  JOB_TICK,
  JOB_WORLDS,
  UPDATE_ROWS,
} from '../kernels/threads/layout.ts';
import type { IndexedGraph } from '../spatial/indexed-graph.ts';
import type { Jobs } from './jobs.ts';
import { TUNING } from './tuning.ts';

/** Matrices and boxes by ranges of rows, and then the refit of their leaves by ranges of pages. */
export class SplitUpdate {
  /** Whether so many boxes were written since the last refit that it is worth splitting. */
  private hasQueuedMany = false;
  private readonly scene: IndexedGraph;
  private readonly jobs: Jobs;

  constructor(scene: IndexedGraph, jobs: Jobs) {
    this.scene = scene;
    this.jobs = jobs;
  }

  computeTransforms(): number {
    const { jobs } = this;
    const { graph, index } = this.scene;
    const { dirty } = graph.worlds;
    const { words } = graph.rows;
    if (!jobs.isOpen || !dirty.touched || graph.rows.count < TUNING.leastRows) return 0;
    const count = jobs.kernels.countBits(dirty.address, words);
    if (count < TUNING.leastRows) return 0;

    const tasks = ((words * 32 - 1) >> TUNING.rowShift) + 1;
    jobs.reserve(tasks, words);
    jobs.tasks.array.fill(0, 0, tasks);
    this.describeRows();
    jobs.post(UPDATE_ROWS, tasks, TUNING.rowShift);
    // The order of the refit queue shapes the trees, so one thread makes it, while the others start.
    const boxes = jobs.kernels.queueLeaves(dirty.address, words, index.entries.address, index.pool.headers.address);
    // The dirty set is still whole, so the caller can do it all again.
    if (!jobs.finish()) return 0;

    dirty.array.fill(0, 0, words);
    dirty.touched = false;
    index.moved += boxes;
    index.boundsUpdated += boxes;
    this.hasQueuedMany = boxes * 2 >= TUNING.leastRows;
    return count;
  }

  refit(): number | null {
    const { jobs } = this;
    const { pool } = this.scene.index;
    if (!this.hasQueuedMany || !jobs.isOpen) return null;
    this.hasQueuedMany = false;
    const job = jobs.record.array;
    job[JOB_PAGES] = pool.pages.address;
    job[JOB_HEADERS] = pool.headers.address;
    job[JOB_LIMIT] = pool.limit;
    jobs.post(FIT_LEAVES, ((pool.limit - 1) >> TUNING.pageShift) + 1, TUNING.pageShift);
    if (!jobs.finish()) return null;
    return jobs.kernels.refitAboveLeaves(pool.pages.address, pool.headers.address, pool.roots.address);
  }

  private describeRows(): void {
    const { graph, index } = this.scene;
    const { poses, worlds } = graph;
    const job = this.jobs.record.array;
    job[JOB_LIMIT] = graph.rows.words;
    job[JOB_DIRTY] = worlds.dirty.address;
    job[JOB_LINKS] = graph.hierarchy.links.address;
    job[JOB_POSITIONS] = poses.positions.address;
    job[JOB_QUATERNIONS] = poses.quaternions.address;
    job[JOB_SCALES] = poses.scales.address;
    job[JOB_SHEARS] = poses.shears.address;
    job[JOB_FLAGS] = poses.flags.address;
    job[JOB_WORLDS] = worlds.values.address;
    job[JOB_DRAWABLES] = graph.meshRenderers.ids.address;
    job[JOB_SHAPES] = graph.drawables.shapes.address;
    job[JOB_ORIGIN] = index.origin.address;
    job[JOB_ENTRIES] = index.entries.address;
    job[JOB_PAGES] = index.pool.pages.address;
    job[JOB_TICK] = index.tick;
  }
}
