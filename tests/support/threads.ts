import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'tsdown';
import { afterAll, afterEach, beforeAll, vi } from 'vitest';
import { Board } from '../../src/threads/board.ts';
import { TUNING } from '../../src/threads/tuning.ts';

const USUAL = { ...TUNING };

/** Builds the worker for the tests of one file, since a thread cannot start from TypeScript. */
export function useWorker() {
  const options = { workers: 2, workerUrl: '' };
  let outDir: string;
  beforeAll(async () => {
    outDir = mkdtempSync(join(tmpdir(), 'helio-threads-'));
    const entry = { worker: join(import.meta.dirname, '../../src/threads/threads-worker.ts') };
    await build({ config: false, entry, outDir, dts: false, logLevel: 'error' });
    options.workerUrl = pathToFileURL(join(outDir, 'worker.mjs')).href;
  });
  afterAll(() => rmSync(outDir, { recursive: true }));
  afterEach(() => {
    Object.assign(TUNING, USUAL);
    vi.restoreAllMocks();
  });
  return options;
}

/** Until the test ends, every update and cull is split, as finely as it can be. A busy machine is no stall. */
export function splitEverything() {
  const least = { leastRows: 1, leastSubtrees: 1, leastEntries: 1 };
  Object.assign(TUNING, least, { rowShift: 7, pageShift: 2, subtreeLevel: 0, mostSubtrees: 24, patienceMs: 60_000 });
}

/** The calling thread draws no task until a worker has drawn one, or it would be done before they wake. */
export function giveWorkersAHeadStart() {
  const { post } = Board.prototype;
  const pause = new Int32Array(new SharedArrayBuffer(4));
  vi.spyOn(Board.prototype, 'post').mockImplementation(function (job, tasks, bytes) {
    post.call(this, job, tasks, bytes);
    while (this.hasJoined(1) && Atomics.load(this.words, 0) === tasks) Atomics.wait(pause, 0, 0, 0.02);
  });
}

/** The calling thread does all tasks, in a random order and at any desk: the worst that threads could do to each other. */
export function shuffleTasks(random, workers: number) {
  let posted = { job: 0, tasks: 0 };
  vi.spyOn(Board.prototype, 'post').mockImplementation((job, tasks) => {
    posted = { job, tasks };
  });
  vi.spyOn(Board.prototype, 'work').mockImplementation((run) => {
    const left = Array.from({ length: posted.tasks }, (_, task) => task);
    while (left.length > 0) run(posted.job, left.splice(random.below(left.length), 1)[0], random.below(workers + 1));
    return posted.tasks;
  });
}

/** All that an update leaves, to the bit: matrices, flags, and every page of the index in use, with its header. */
function stateOf({ stages: { graph, index } }) {
  const bytesOf = (column, items) => {
    const { buffer, byteOffset } = column.array;
    return Buffer.from(buffer, byteOffset, Math.min(column.bytesFor(items), column.bytes)).toString('latin1');
  };
  const { pool } = index;
  return [
    ...[graph.worlds.values, graph.poses.flags, index.entries].map((column) => bytesOf(column, graph.rows.limit)),
    ...[pool.pages, pool.headers].map((column) => bytesOf(column, pool.limit)),
  ];
}

/** Which parts of two scenes' states differ. */
export function differences(one, other): string[] {
  const [a, b] = [stateOf(one), stateOf(other)];
  return ['matrices', 'flags', 'entries', 'pages', 'headers'].filter((_, i) => a[i] !== b[i]);
}
