import type { Machine } from '../kernels/machine.ts';
import type { Column } from '../memory/column.ts';
import type { BoxTree } from '../spatial/box-tree.ts';
import type { FoundList } from '../spatial/frustum-walk.ts';
import type { IndexedGraph } from '../spatial/indexed-graph.ts';
import type { SplitWork } from '../spatial/split-work.ts';
import type { CrewOptions, CrewOwner } from './crew.ts';
import { Jobs } from './jobs.ts';
import { moveToMemory } from './shared-memory.ts';
import { SplitCull } from './split-cull.ts';
import { SplitUpdate } from './split-update.ts';
import { TUNING } from './tuning.ts';

/** Why a scene runs on one thread. */
export interface ThreadsFallback {
  /** A stable code. */
  readonly reason: 'no-workers' | 'not-cross-origin-isolated' | 'no-simd' | 'no-memory' | 'worker-failed' | 'disposed';
  /** For a person. It may be reworded. */
  readonly message: string;
}

export const DISPOSED: ThreadsFallback = { reason: 'disposed', message: 'the threads were disposed of' };

/** A scene's time with threads, from the move to a shared memory to the move back. */
export class Team implements SplitWork, CrewOwner {
  /** Null until it ends. */
  fallback: ThreadsFallback | null = null;
  readonly jobs: Jobs;
  /** Resolves when each of the first workers has joined or is lost. */
  readonly started: Promise<void>;
  private readonly update: SplitUpdate;
  private readonly cull: SplitCull;
  private readonly scene: IndexedGraph;
  private readonly machine: Machine;
  private readonly leaveScene: () => void;
  private endStart!: () => void;

  /** Throws if there is no memory to share. */
  constructor(scene: IndexedGraph, options: CrewOptions) {
    const { machine, disposal } = scene.graph;
    moveToMemory(machine, 'shared');
    this.scene = scene;
    this.machine = machine;
    this.jobs = new Jobs(machine, this, options);
    this.update = new SplitUpdate(scene, this.jobs);
    this.cull = new SplitCull(machine.heap, this.jobs);
    this.leaveScene = disposal.add(() => this.stop(DISPOSED));
    this.started = new Promise((resolve) => {
      const why = `it had not started after ${TUNING.startMs / 1000} s`;
      const timer = setTimeout(() => this.jobs.crew.dropLatecomers(why), TUNING.startMs);
      this.endStart = () => {
        clearTimeout(timer);
        resolve();
      };
    });
    scene.index.pool.split = this;
  }

  computeTransforms(): number {
    return this.update.computeTransforms();
  }

  refit(): number | null {
    return this.update.refit();
  }

  collect(tree: BoxTree, found: FoundList, state: Column, planeCount: number): boolean {
    return this.cull.collect(tree, found, state, planeCount);
  }

  crewChanged(): void {
    const { size, joined, loss } = this.jobs.crew;
    if (size === 0) this.end({ reason: 'worker-failed', message: `the last worker was lost: ${loss}` });
    else if (joined === size) this.endStart();
  }

  /** Leaves the scene as it was before, on one thread. */
  end(why: ThreadsFallback): void {
    if (this.fallback) return;
    this.stop(why);
    this.jobs.release();
    this.cull.release();
    try {
      if (this.machine.isThreaded) moveToMemory(this.machine, 'own');
    } catch {
      // With no room for a copy, the scene stays in the shared memory, which serves one thread too.
    }
  }

  private stop(why: ThreadsFallback): void {
    this.fallback = why;
    this.scene.index.pool.split = null;
    this.jobs.close();
    this.leaveScene();
    this.endStart();
  }
}
