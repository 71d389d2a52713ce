/** The kernels of a scene with threads. They need a shared memory, so they have no twins. `layout.ts` draws a job. */
export interface ThreadKernels {
  /** Does one task of a job at that thread's desk. The tasks of a job may run in any order, and at the same time. */
  runTask(job: number, task: number, thread: number): void;
  countBits(bits: number, words: number): number;
  /** Queues the pages of the dirty rows' entries as `worldBounds` would, and returns how many entries there are. */
  queueLeaves(dirty: number, words: number, entries: number, headers: number): number;
  /** As `refit`, once `FIT_LEAVES` is done. */
  refitAboveLeaves(pages: number, headers: number, roots: number): number;
  /** As `cull`, down to the pages of level `frontier`. It lists those in order, as stack items, and returns how many. */
  findSubtrees(
    pages: number,
    root: number,
    level: number,
    walk: number,
    planeCount: number,
    frontier: number,
    items: number,
  ): number;
}
