import { checkInteger, checkObject } from '../base/arguments.ts';
import { countCores } from '../base/cores.ts';
import { type HelioError, invalid } from '../base/errors.ts';
import type { Machine } from '../kernels/machine.ts';
import { liveStagesOf } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';
import { DISPOSED, Team, type ThreadsFallback } from './team.ts';

export type { ThreadsFallback };

/** How many workers to start, and from where. */
export interface ThreadsOptions {
  /** Threads besides the calling one, from 0 to 64. The default is one fewer than the cores, and at most 3. */
  workers?: number;
  /** Where `threads-worker.js` is served from, for a bundler that does not follow it. */
  workerUrl?: string | URL;
}

/** Counts since `startThreads`. */
export interface ThreadsStats {
  /** The pieces that updates and culls were split into. Small ones are not split. */
  taskCount: number;
  /** Those of them that workers did. The calling thread did the rest. */
  workerTaskCount: number;
  /** How often a worker held a task for a second, so that the work was done again without it. */
  stallCount: number;
}

/** A fifth or so of a full update stays on one thread, so each further worker gains little. */
const DEFAULT_MOST_WORKERS = 3;

/** The workers of one scene, or the reason why it has none. `startThreads` makes it. */
export class Threads {
  /** Counts since the start. The object is reused. */
  readonly stats: Readonly<ThreadsStats>;
  private readonly outcome: Team | ThreadsFallback;

  /** @internal */
  constructor(outcome: Team | ThreadsFallback) {
    this.outcome = outcome;
    this.stats = outcome instanceof Team ? outcome.jobs.stats : { taskCount: 0, workerTaskCount: 0, stallCount: 0 };
  }

  /** How many are ready for work now, besides the calling thread. */
  get workerCount(): number {
    return this.outcome instanceof Team ? this.outcome.jobs.crew.joined : 0;
  }

  /** Null while the scene has workers. */
  get fallback(): ThreadsFallback | null {
    return this.outcome instanceof Team ? this.outcome.fallback : this.outcome;
  }

  /** Ends the workers, and the scene goes on with one thread. Disposing of the scene ends them too. */
  dispose(): void {
    if (this.outcome instanceof Team) this.outcome.end(DISPOSED);
  }
}

/**
 * Has workers share the large updates and culls of a scene, in place of any that it had. The results stay the same, bit
 * for bit. The scene can be used while they start, and where they cannot, it stays on one thread and `fallback` says why.
 */
export async function startThreads(scene: Scene, options: ThreadsOptions = {}): Promise<Threads> {
  const stages = liveStagesOf(scene);
  const { workers = Math.min(countCores() - 1, DEFAULT_MOST_WORKERS), workerUrl } = checkObject('options', options);
  checkInteger('workers', workers, 0, 64);
  if (workerUrl !== undefined && typeof workerUrl !== 'string' && !(workerUrl instanceof URL)) {
    throw invalid('workerUrl', 'a URL', workerUrl);
  }
  const { graph, index } = stages;
  if (index.pool.split instanceof Team) index.pool.split.end(DISPOSED);

  const obstacle = findObstacle(graph.machine, workers);
  if (obstacle) return new Threads(obstacle);
  let team: Team;
  try {
    team = new Team(stages, { workers, workerUrl });
  } catch (error) {
    return new Threads({ reason: 'no-memory', message: (error as HelioError).detail });
  }
  await team.started;
  return new Threads(team);
}

function findObstacle(machine: Machine, workers: number): ThreadsFallback | null {
  if (typeof SharedArrayBuffer === 'undefined' || globalThis.crossOriginIsolated === false) {
    const headers = 'Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp';
    return {
      reason: 'not-cross-origin-isolated',
      message: `a page shares memory only if it is served with ${headers}`,
    };
  }
  if (workers === 0) return { reason: 'no-workers', message: 'workers is 0, as it is by default with one core' };
  // A small scene may have been left on the twins until it grows.
  machine.expect(Infinity);
  if (machine.path === 'simd') return null;
  return { reason: 'no-simd', message: 'threads need the WebAssembly kernels, and the scene runs their twins' };
}
