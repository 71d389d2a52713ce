import { checkBoolean, checkFunction, checkInteger, checkObject, checkString } from '../../base/arguments.ts';
import { HelioError, quote } from '../../base/errors.ts';
import type { Graph } from '../../graph/graph.ts';
import type { Step } from '../../graph/journal.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { atomically, captureSteps, dropSteps, reverseSteps } from '../../graph/transactions.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';

/** How a transaction enters the history. */
export interface TransactionOptions {
  /** What a menu calls the edit. */
  label?: string;
  /** Joins the last transaction if that has the same label, as the many moves of one drag should. Default: false. */
  merge?: boolean;
  /** False keeps it out of the history; it still rolls back on a throw. Default: true. */
  undoable?: boolean;
}

/** A scene's transactions, and the way back and forth through them. */
export interface SceneHistory {
  /** Runs `edit` as one step of the history, and returns its result. If it throws, its edits are taken back. */
  transaction<T>(edit: () => T, options?: TransactionOptions): T;
  /** Takes back the last transaction; false if there is none. Destroyed nodes return with their handles and ids. */
  undo(): boolean;
  /** Makes the last transaction that was undone again; false if there is none. */
  redo(): boolean;
  /** The label of each that can be undone, the next one last. */
  readonly undoLabels: string[];
  /** The label of each that can be redone, the next one last. */
  readonly redoLabels: string[];
  /** Names the point in the history: each transaction gives a new one, and undo and redo bring back the old. */
  readonly revision: number;
  /** How many are kept. Default: 100. */
  limit: number;
  /** Forgets them all, and frees the resources that only they kept. */
  clear(): void;
}

interface Entry {
  readonly label: string;
  readonly steps: Step[];
  /** Where reversing the steps leads. */
  readonly revision: number;
}

class Transactions implements SceneHistory {
  revision = 0;
  private revisions = 0;
  private readonly done: Entry[] = [];
  private readonly undone: Entry[] = [];
  private kept = 100;
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
    graph.disposal.add(() => {
      this.done.length = this.undone.length = 0;
    });
  }

  get undoLabels(): string[] {
    return this.done.map(({ label }) => label);
  }

  get redoLabels(): string[] {
    return this.undone.map(({ label }) => label);
  }

  get limit(): number {
    return this.kept;
  }

  set limit(limit: number) {
    this.kept = limit === Infinity ? limit : checkInteger('limit', limit, 0);
    forgetAllBut(this.kept, this.done);
    forgetAllBut(this.kept, this.undone);
  }

  clear(): void {
    forgetAllBut(0, this.done);
    forgetAllBut(0, this.undone);
  }

  transaction<T>(edit: () => T, options: TransactionOptions = {}): T {
    const { label = '', merge = false, undoable = true } = checkObject('options', options);
    checkFunction('edit', edit);
    checkString('label', label);
    checkBoolean('merge', merge);
    const { graph } = this;
    graph.assertLive();
    if (!checkBoolean('undoable', undoable) || graph.journal.recording)
      return atomically(graph, () => callAtOnce(edit));

    let result: T | undefined;
    const steps = captureSteps(graph, () => {
      result = callAtOnce(edit);
    });
    if (steps.length > 0 && !graph.disposed) this.add({ label, steps, revision: this.revision }, merge);
    return result as T;
  }

  undo(): boolean {
    return this.reverse('undo', this.done, this.undone);
  }

  redo(): boolean {
    return this.reverse('redo', this.undone, this.done);
  }

  private add(entry: Entry, merge: boolean): void {
    const last = this.done.at(-1);
    if (merge && this.undone.length === 0 && last?.label === entry.label) {
      for (const step of entry.steps) last.steps.push(step);
    } else {
      this.done.push(entry);
    }
    this.revision = ++this.revisions;
    forgetAllBut(0, this.undone);
    forgetAllBut(this.kept, this.done);
  }

  private reverse(verb: string, from: Entry[], to: Entry[]): boolean {
    const { graph } = this;
    graph.assertLive();
    if (graph.journal.recording) throw new HelioError('CONFLICT', `cannot ${verb} inside a transaction`);
    const entry = from.at(-1);
    if (!entry) return false;
    try {
      to.push({ label: entry.label, steps: reverseSteps(graph, entry.steps), revision: this.revision });
    } catch (cause) {
      if (!(cause instanceof HelioError) || cause.code === 'LIMIT_EXCEEDED') throw cause;
      const what = entry.label ? quote(entry.label) : 'the transaction';
      throw new HelioError('CONFLICT', `cannot ${verb} ${what} after edits outside the history: ${cause.detail}`, {
        cause,
      });
    }
    from.pop();
    this.revision = entry.revision;
    forgetAllBut(this.kept, to);
    return true;
  }
}

const transactionsOf = /* @__PURE__ */ perGraph((graph) => new Transactions(graph));

/** The scene's history. Only edits inside its transactions enter it. */
export const historyOf = (scene: Scene): SceneHistory => transactionsOf(graphOf(scene));

function forgetAllBut(count: number, entries: Entry[]): void {
  for (const { steps } of entries.splice(0, Math.max(entries.length - count, 0))) dropSteps(steps);
}

function callAtOnce<T>(edit: () => T): T {
  const result = edit();
  if (typeof (result as PromiseLike<unknown> | null)?.then !== 'function') return result;
  throw new HelioError('INVALID_ARGUMENT', 'a transaction cannot wait: await what it needs first, then start it');
}
