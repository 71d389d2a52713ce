// A board's words. Those that threads contend for have a cache line each.
/** Tasks that no thread has drawn. Late draws take it below 0. */
const UNDRAWN = 0;
const UNFINISHED = 16;
const TASKS = 32;
const JOB = 33;
const HEAP_BYTES = 34;
/** By thread: 1 once it has joined. */
const JOINED = 48;

/** In `UNDRAWN`, and so far down that no number of late draws comes near. */
const CLOSED = -(2 ** 30);
/** Looks at a word before sleeping on it. That takes tens of microseconds, and so bridges the two jobs of a cull. */
const SPINS = 8192;
/** A longer gap between two looks at the clock means that this thread was stopped, and likely the others too. */
const LONGEST_NAP_MS = 50;

/** Does one task of the job at that address. */
export type RunTask = (job: number, task: number, thread: number) => void;

/** Where one thread posts a job, and all draw its tasks in order. The poster is thread 0, and draws too. */
export class Board {
  readonly words: Int32Array;
  /** The main thread of a page must not. */
  private maySleep = true;

  constructor(words: Int32Array) {
    this.words = words;
  }

  static for(workers: number): Board {
    return new Board(new Int32Array(new SharedArrayBuffer((JOINED + 1 + workers) * 4)));
  }

  /** The job before must have finished. */
  post(job: number, tasks: number, heapBytes: number): void {
    const { words } = this;
    words[TASKS] = words[UNFINISHED] = tasks;
    words[JOB] = job;
    words[HEAP_BYTES] = heapBytes;
    Atomics.store(words, UNDRAWN, tasks);
    Atomics.notify(words, UNDRAWN, tasks);
  }

  /** As of the job whose task this thread holds. */
  get heapBytes(): number {
    return this.words[HEAP_BYTES];
  }

  /** Does tasks until none is left to draw, and returns how many. */
  work(run: RunTask, thread: number): number {
    const { words } = this;
    for (let done = 0; ; done++) {
      const undrawn = Atomics.sub(words, UNDRAWN, 1);
      if (undrawn <= 0) return done;
      // Read after the draw: a job cannot be replaced while one of its tasks is held.
      run(words[JOB], words[TASKS] - undrawn, thread);
      if (Atomics.sub(words, UNFINISHED, 1) === 1 && thread !== 0) Atomics.notify(words, UNFINISHED);
    }
  }

  /** Waits for the tasks that others hold. Returns false if they take longer than `patienceMs`. */
  finish(patienceMs: number): boolean {
    const { words } = this;
    for (let spins = 0; spins < SPINS; spins++) if (Atomics.load(words, UNFINISHED) === 0) return true;
    for (let waited = 0, before = performance.now(); ; ) {
      const unfinished = Atomics.load(words, UNFINISHED);
      if (unfinished === 0) return true;
      if (waited > patienceMs) return false;
      if (this.maySleep) this.nap(unfinished);
      const now = performance.now();
      waited += Math.min(now - before, LONGEST_NAP_MS);
      before = now;
    }
  }

  join(thread: number): void {
    Atomics.store(this.words, JOINED + thread, 1);
  }

  hasJoined(thread: number): boolean {
    return Atomics.load(this.words, JOINED + thread) === 1;
  }

  /** A worker's life: it returns when the board is closed. */
  serve(run: RunTask, thread: number): void {
    const { words } = this;
    for (let spins = 0; ; spins++) {
      const undrawn = Atomics.load(words, UNDRAWN);
      if (undrawn <= CLOSED) return;
      if (undrawn > 0) {
        this.work(run, thread);
        spins = 0;
      } else if (spins >= SPINS) {
        Atomics.wait(words, UNDRAWN, undrawn);
        spins = 0;
      }
    }
  }

  close(): void {
    Atomics.store(this.words, UNDRAWN, CLOSED);
    Atomics.notify(this.words, UNDRAWN);
  }

  /** Leaves the core to a worker that may be waiting for one. */
  private nap(unfinished: number): void {
    try {
      Atomics.wait(this.words, UNFINISHED, unfinished, LONGEST_NAP_MS);
    } catch {
      this.maySleep = false;
    }
  }
}
