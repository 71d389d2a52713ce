import { STACK_ITEM } from '../kernels/layout.ts';
import { compileFor, type Machine } from '../kernels/machine.ts';
import { THREADS_BINARY } from '../kernels/threads/binary.generated.ts';
import {
  DESK_MARKS,
  JOB_DESK_BYTES,
  JOB_DESKS,
  JOB_KIND,
  JOB_SHIFT,
  JOB_TASKS,
  JOB_WORDS,
} from '../kernels/threads/layout.ts';
import type { ThreadKernels } from '../kernels/threads/signatures.ts';
import { Column } from '../memory/column.ts';
import { Crew, type CrewOptions, type CrewOwner } from './crew.ts';
import { moveToMemory } from './shared-memory.ts';
import { TUNING } from './tuning.ts';

/** So that no two desks share a cache line. */
const LINE_WORDS = 16;

/** Runs one job after another, on this thread and a crew. It follows the heap from one shared memory to the next. */
export class Jobs {
  readonly stats = { taskCount: 0, workerTaskCount: 0, stallCount: 0 };
  /** The job's words. Its maker writes those of its own kind, after the last growth of the heap. */
  readonly record: Column<Int32Array>;
  /** A stack item's room for each task. */
  readonly tasks: Column<Int32Array>;
  kernels!: ThreadKernels;
  crew!: Crew;
  /** False once it has given up on its workers. No job may be posted then. */
  isOpen = true;
  private readonly desks: Column<Int32Array>;
  private deskWords = 0;
  private taskCount = 0;
  private readonly stopFollowing: () => void;
  private readonly machine: Machine;
  private readonly owner: CrewOwner;
  private readonly options: CrewOptions;

  /** The machine's memory must be shared. */
  constructor(machine: Machine, owner: CrewOwner, options: CrewOptions) {
    const { heap } = machine;
    this.machine = machine;
    this.owner = owner;
    this.options = options;
    this.record = new Column(heap, Int32Array, JOB_WORDS);
    this.tasks = new Column(heap, Int32Array, STACK_ITEM);
    this.desks = new Column(heap, Int32Array);
    this.follow();
    this.stopFollowing = heap.moves.add(() => this.follow());
  }

  /** Makes room for a job of so many tasks, whose desks each mark the rows of so many words. */
  reserve(tasks: number, markWords: number): void {
    if (this.record.bytes === 0) this.record.resize(1);
    this.tasks.reserve(tasks);
    if (DESK_MARKS + markWords <= this.deskWords) return;
    const words = Math.ceil((DESK_MARKS + markWords * 1.25) / LINE_WORDS) * LINE_WORDS;
    this.desks.resize(words * (this.options.workers + 1));
    this.desks.array.fill(0);
    this.deskWords = words;
  }

  /** Wakes the workers. Until `finish`, the heap must not grow. */
  post(kind: number, tasks: number, shift: number): void {
    const job = this.record.array;
    job[JOB_KIND] = kind;
    job[JOB_SHIFT] = shift;
    job[JOB_DESKS] = this.desks.address;
    job[JOB_DESK_BYTES] = this.deskWords * 4;
    job[JOB_TASKS] = this.tasks.address;
    this.taskCount = tasks;
    this.crew.board.post(this.record.address, tasks, this.machine.heap.byteLength);
  }

  /** Works until the job is done. Returns false if a worker stalled: the heap has then moved, and the job is part done. */
  finish(): boolean {
    const { board } = this.crew;
    const own = board.work(this.kernels.runTask, 0);
    if (!board.finish(TUNING.patienceMs)) {
      this.leaveStalled();
      return false;
    }
    this.stats.taskCount += this.taskCount;
    this.stats.workerTaskCount += this.taskCount - own;
    return true;
  }

  /** Ends the workers. The heap stays where it is. */
  close(): void {
    this.isOpen = false;
    this.stopFollowing();
    this.crew.end();
  }

  /** After `close`. */
  release(): void {
    this.machine.heap.resize(new Map([this.record, this.tasks, this.desks].map((column) => [column, 0])));
  }

  private follow(): void {
    const { memory } = this.machine.heap;
    if (!memory || memory === this.crew?.memory) return;
    const module = compileFor(this.machine, THREADS_BINARY);
    this.crew?.end();
    this.kernels = new WebAssembly.Instance(module, { env: { memory } }).exports as object as ThreadKernels;
    this.crew = new Crew(this.owner, module, memory, this.options);
  }

  /** A worker that seems dead may only be slow, and write long after. So the scene leaves it the old memory. */
  private leaveStalled(): void {
    this.crew.end();
    if (++this.stats.stallCount >= TUNING.mostStalls) this.giveUp(`it stalled ${this.stats.stallCount} times`);
    try {
      moveToMemory(this.machine, this.isOpen ? 'shared' : 'own');
    } catch {
      this.giveUp('it stalled, and there was no memory to start again in');
    }
    this.desks.array.fill(0);
  }

  private giveUp(why: string): void {
    this.close();
    this.crew.loss = why;
    queueMicrotask(() => this.owner.crewChanged());
  }
}
