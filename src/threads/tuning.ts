/** When work is split, and how finely. Tests lower these, so that small scenes are split too. */
export const TUNING = {
  /** Fewer dirty rows take under 0.3 ms on one thread, and a sleeping worker would come late for much of it. */
  leastRows: 16_384,
  /** A task has 2 to this power of rows, 7 at least. Four batches take 0.15 ms, which is all that the last task can hold up. */
  rowShift: 13,
  /** A task of the refit has 2 to this power of pages, which takes about as long. */
  pageShift: 12,
  /** A task of a cull is a subtree whose top has this level, and so up to 4,096 entries. */
  subtreeLevel: 2,
  /** In the benchmark's city, the walk on two threads loses on 45 subtrees, and at best gains a quarter on 220. */
  leastSubtrees: 128,
  /** No smaller tree is worth looking for that many in. */
  leastEntries: 65_536,
  /** Subtrees are culled this many at a time, which bounds the room for their results to 8 MB. */
  mostSubtrees: 256,
  /** A task that is not done after this long, thousands of times its usual time, is given up. */
  patienceMs: 1000,
  mostStalls: 3,
  /** How long `startThreads` waits for a worker that neither joins nor fails. */
  startMs: 10_000,
};
