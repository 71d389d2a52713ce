import { checkFunction } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';

/** How far a load has come. Within a stage `loaded` never falls, and it ends equal to `total`. */
export interface LoadProgress {
  /** `'read'` counts the bytes of the file and of those it refers to; `'decode'` then counts steps of work. */
  readonly stage: 'read' | 'decode';
  /** Bytes or steps so far. */
  readonly loaded: number;
  /** As far as it is known: it grows as further files are found, and when a server tells no length. */
  readonly total: number;
}

export interface ProgressOptions {
  /** Ends the load, which rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Told how far the load has come. If it throws, the load rejects with what it threw. */
  onProgress?: (progress: LoadProgress) => void;
}

/** Told how many bytes of one file have come, and how many are expected. */
export type ByteCounter = (loaded: number, expected: number) => void;

/** Decoding lets other tasks run this often, if anyone watches. A timer's delay then costs under a tenth of the time. */
const SLICE_MS = 50;

/** One load, as its caller watches it and may end it. */
export class Progress {
  /** Aborted once the load has ended in any way, so that no download outlives it. */
  readonly signal: AbortSignal;
  private readonly controller = new AbortController();
  private readonly options: ProgressOptions;
  private bytesLoaded = 0;
  private bytesExpected = 0;
  private stepsDone = 0;
  private stepCount = 0;
  private sliceStart = 0;
  private toldAt = 0;

  constructor({ signal, onProgress }: ProgressOptions) {
    if (signal !== undefined && typeof signal?.throwIfAborted !== 'function') {
      throw invalid('signal', 'an AbortSignal', signal);
    }
    if (onProgress !== undefined) checkFunction('onProgress', onProgress);
    this.options = { signal, onProgress };
    this.signal = this.controller.signal;
  }

  /** Rejects as soon as the load is aborted, whatever `load` is waiting for. */
  async watch<T>(load: () => Promise<T>): Promise<T> {
    const { signal } = this.options;
    signal?.throwIfAborted();
    const abort = () => this.controller.abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    try {
      return await new Promise<T>((resolve, reject) => {
        this.signal.addEventListener('abort', () => reject(this.signal.reason));
        load().then(resolve, reject);
      });
    } finally {
      signal?.removeEventListener('abort', abort);
      this.controller.abort();
    }
  }

  /** Counts the bytes of one more file while `read` gets them. */
  async read<T>(read: (count: ByteCounter) => Promise<T>, sizeOf: (result: T) => number): Promise<T> {
    let [ownLoaded, ownExpected] = [0, 0];
    const count: ByteCounter = (loaded, expected) => {
      if (loaded === ownLoaded && Math.max(loaded, expected) === ownExpected) return;
      this.bytesLoaded += loaded - ownLoaded;
      this.bytesExpected += Math.max(loaded, expected) - ownExpected;
      [ownLoaded, ownExpected] = [loaded, Math.max(loaded, expected)];
      this.tell('read', this.bytesLoaded, this.bytesExpected);
    };
    try {
      const result = await read(count);
      count(sizeOf(result), 0);
      return result;
    } finally {
      count(ownLoaded, 0);
    }
  }

  /** Begins the stage of decoding, which has this many steps and one to finish. */
  startDecoding(steps: number): void {
    this.stepCount = steps + 1;
    this.sliceStart = performance.now();
    this.tell('decode', 0, this.stepCount);
  }

  /** Keeps up with decoding that counts its own steps. The first call begins that stage. */
  follow(done: number, steps: number): void {
    if (this.stepCount === 0) this.startDecoding(steps);
    this.stepsDone = done;
    if (done === 0 || performance.now() - this.toldAt < SLICE_MS / 2) return;
    this.tell('decode', done, this.stepCount);
  }

  /** Takes one step for each item. */
  async map<Item, Result>(items: readonly Item[], step: (item: Item) => Result): Promise<Result[]> {
    const results: Result[] = [];
    for (const item of items) {
      if (this.isDue()) await this.pause();
      this.signal.throwIfAborted();
      results.push(step(item));
      this.stepsDone++;
    }
    return results;
  }

  /** Lets other tasks run, if it is their turn. Rejects if the load was aborted. */
  async pause(): Promise<void> {
    if (this.isDue()) {
      if (this.stepCount > 0) this.tell('decode', this.stepsDone, this.stepCount);
      await new Promise((resolve) => setTimeout(resolve));
      this.sliceStart = performance.now();
    }
    this.signal.throwIfAborted();
  }

  finish(): void {
    if (this.stepCount === 0) this.startDecoding(0);
    this.tell('decode', this.stepCount, this.stepCount);
  }

  private isDue(): boolean {
    const { signal, onProgress } = this.options;
    return (signal ?? onProgress) !== undefined && performance.now() - this.sliceStart > SLICE_MS;
  }

  private tell(stage: LoadProgress['stage'], loaded: number, total: number): void {
    this.toldAt = performance.now();
    try {
      if (!this.signal.aborted) this.options.onProgress?.({ stage, loaded, total });
    } catch (error) {
      this.controller.abort(error);
    }
  }
}
