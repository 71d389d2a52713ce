import { HelioError, type HelioErrorCode } from '../base/errors.ts';
import { hasDisk } from '../formats/source/disk.ts';
import { type Decoded, decode, type Job } from './content/decode.ts';
import type { Settings } from './options.ts';

/** With no job, it cancels the one of that id. */
export interface Order {
  readonly id: number;
  readonly job?: Job;
}

export type Reply = 'ready' | { id: number; decoded: Decoded } | { id: number; code: HelioErrorCode; detail: string };

/** A worker of either platform. */
interface Thread {
  post(order: Order): void;
  /** In Node, an idle thread does not keep the process alive. */
  setBusy(busy: boolean): void;
  end(): void;
}

interface Task {
  readonly job: Job;
  readonly signal: AbortSignal;
  resolve(decoded: Decoded | Promise<Decoded>): void;
  reject(error: unknown): void;
}

interface Lane {
  readonly thread: Thread;
  readonly tasks: Map<number, Task>;
  isReady: boolean;
}

/** Threads that start as they are needed. Where none can, as under a content security policy, this one does the work. */
export class Workers {
  private lanes: Lane[] = [];
  private limit: number;
  private nextId = 0;
  private readonly url: Settings['workerUrl'];

  constructor({ workers, workerUrl }: Settings) {
    this.limit = workers;
    this.url = workerUrl;
  }

  get count(): number {
    return this.lanes.reduce((sum, { isReady }) => sum + +isReady, 0);
  }

  async run(job: Job, signal: AbortSignal): Promise<Decoded> {
    signal.throwIfAborted();
    // A function cannot be sent to another thread.
    const lane = job.access.resolve ? undefined : this.chooseLane();
    if (!lane) return decode(job, signal);
    const id = this.nextId++;
    const { thread, tasks } = lane;
    return new Promise<Decoded>((resolve, reject) => {
      thread.post({ id, job });
      thread.setBusy(true);
      tasks.set(id, { job, signal, resolve, reject });
      signal.addEventListener('abort', () => {
        if (tasks.has(id)) thread.post({ id });
        reject(signal.reason);
      });
    }).finally(() => {
      tasks.delete(id);
      thread.setBusy(tasks.size > 0);
    });
  }

  dispose(): void {
    this.limit = 0;
    for (const { thread } of this.lanes.splice(0)) thread.end();
  }

  private chooseLane(): Lane | undefined {
    const [least] = this.lanes.sort((a, b) => a.tasks.size - b.tasks.size);
    if (least?.tasks.size === 0 || this.lanes.length >= this.limit) return least;
    try {
      const receive = (reply: Reply): void => answer(lane, reply);
      const lose = (): void => this.lose(lane);
      const thread = (hasDisk() ? startInNode : startInBrowser)(this.url, receive, lose);
      const lane: Lane = { thread, tasks: new Map(), isReady: false };
      this.lanes.push(lane);
      return lane;
    } catch {
      this.limit = 0;
      return least;
    }
  }

  private lose(lane: Lane): void {
    if (!this.lanes.includes(lane)) return;
    this.lanes = this.lanes.filter((each) => each !== lane);
    lane.thread.end();
    if (!lane.isReady) this.limit = 0;
    for (const { job, signal, resolve, reject } of lane.tasks.values()) {
      // A file that ended a worker might end this thread too.
      if (lane.isReady) reject(new Error('its worker stopped, perhaps for lack of memory'));
      else resolve(decode(job, signal));
    }
  }
}

function answer(lane: Lane, reply: Reply): void {
  if (reply === 'ready') lane.isReady = true;
  else if ('decoded' in reply) lane.tasks.get(reply.id)?.resolve(reply.decoded);
  else lane.tasks.get(reply.id)?.reject(new HelioError(reply.code, reply.detail));
}

function startInBrowser(url: Settings['workerUrl'], receive: (reply: Reply) => void, lose: () => void): Thread {
  // Bundlers find the worker by exactly this expression.
  const worker = url
    ? new Worker(url, { type: 'module' })
    : new Worker(new URL('./tiles-worker.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => {
    event.preventDefault();
    lose();
  };
  return { post: (order) => worker.postMessage(order), setBusy() {}, end: () => worker.terminate() };
}

function startInNode(url: Settings['workerUrl'], receive: (reply: Reply) => void, lose: () => void): Thread {
  const threads = process.getBuiltinModule('node:worker_threads');
  // Through a variable, or bundlers would copy the file once more, as an asset.
  const beside = import.meta.url;
  const worker = new threads.Worker(new URL(url ?? './tiles-worker.js', beside), { execArgv: [] });
  worker.on('message', receive).on('error', lose).on('exit', lose);
  return {
    post: (order) => worker.postMessage(order),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    end: () => void worker.terminate(),
  };
}
