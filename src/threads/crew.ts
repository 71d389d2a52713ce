import { hasDisk } from '../formats/source/disk.ts';
import { Board } from './board.ts';

/** The one message that a worker gets. */
export interface Assignment {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly words: Int32Array;
  readonly thread: number;
}

export interface CrewOptions {
  readonly workers: number;
  readonly workerUrl: string | URL | undefined;
}

export interface CrewOwner {
  /** Tells that a worker has joined or is lost. It is never called from within a call to the crew. */
  crewChanged(): void;
}

/** A worker of either platform. */
interface Thread {
  postMessage(assignment: Assignment): void;
  terminate(): void;
}

const abandoned = /* @__PURE__ */ new FinalizationRegistry<Crew>((crew) => crew.end());

/**
 * The workers on one memory, and their board. A worker makes no garbage, so it would never let go of an old memory:
 * a new one gets a new crew. Running workers keep their crew alive, so it holds its owner weakly, and ends with it.
 */
export class Crew {
  readonly board: Board;
  readonly memory: WebAssembly.Memory;
  /** What became of the last worker that was lost. */
  loss = '';
  /** By the number of the thread, from 1. */
  private readonly threads = new Map<number, Thread>();
  private readonly owner: WeakRef<CrewOwner>;

  constructor(owner: CrewOwner, module: WebAssembly.Module, memory: WebAssembly.Memory, options: CrewOptions) {
    this.board = Board.for(options.workers);
    this.memory = memory;
    this.owner = new WeakRef(owner);
    abandoned.register(owner, this, this);
    for (let thread = 1; thread <= options.workers; thread++) {
      this.start({ module, memory, words: this.board.words, thread }, options.workerUrl);
    }
  }

  /** The workers that are not lost, whether or not they have joined. */
  get size(): number {
    return this.threads.size;
  }

  get joined(): number {
    let count = 0;
    for (const thread of this.threads.keys()) count += +this.board.hasJoined(thread);
    return count;
  }

  dropLatecomers(why: string): void {
    for (const thread of this.threads.keys()) if (!this.board.hasJoined(thread)) this.lose(thread, why);
  }

  end(): void {
    abandoned.unregister(this);
    this.board.close();
    for (const thread of this.threads.values()) thread.terminate();
    this.threads.clear();
  }

  private start(assignment: Assignment, url: CrewOptions['workerUrl']): void {
    const lose = (why: unknown): void => this.lose(assignment.thread, why);
    // It stands in until there is a worker, so that a failure to make one is a loss like any other.
    this.threads.set(assignment.thread, { postMessage() {}, terminate() {} });
    try {
      const thread = (hasDisk() ? startInNode : startInBrowser)(url, () => this.tellOwner(), lose);
      this.threads.set(assignment.thread, thread);
      thread.postMessage(assignment);
    } catch (error) {
      lose(error);
    }
  }

  private lose(thread: number, why: unknown): void {
    this.threads.get(thread)?.terminate();
    if (!this.threads.delete(thread)) return;
    this.loss = why instanceof Error ? why.message : String(why);
    this.tellOwner();
  }

  private tellOwner(): void {
    queueMicrotask(() => this.owner.deref()?.crewChanged());
  }
}

function startInBrowser(url: CrewOptions['workerUrl'], joined: () => void, lose: (why: unknown) => void): Thread {
  // Bundlers find the worker by exactly this expression.
  const worker = url
    ? new Worker(url, { type: 'module' })
    : new Worker(new URL('./threads-worker.js', import.meta.url), { type: 'module' });
  worker.onmessage = joined;
  worker.onerror = (event) => {
    event.preventDefault();
    lose(event.message ?? 'its script did not load; it too must be served with Cross-Origin-Embedder-Policy');
  };
  return worker;
}

function startInNode(url: CrewOptions['workerUrl'], joined: () => void, lose: (why: unknown) => void): Thread {
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  // Through a variable, or bundlers would copy the file once more, as an asset.
  const beside = import.meta.url;
  const worker = new Worker(new URL(url ?? './threads-worker.js', beside), { execArgv: [] });
  worker.on('message', joined).on('error', lose);
  worker.on('exit', (code) => lose(`it ended with code ${code}`));
  // After the listeners, since adding one for messages makes it count again.
  worker.unref();
  return worker;
}
