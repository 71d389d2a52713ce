import { Referee } from '../check/referee.ts';
import type { Adapter, Engine } from '../engines/engine.ts';
import { SETUPS, type SetupName } from '../engines/setups.ts';
import { cameraAt, viewsFrom } from '../worlds/motion.ts';
import { makeWorld, type SceneName } from '../worlds/scenes.ts';
import { TWISTS, type Twist } from '../worlds/twists.ts';
import { surround, type World } from '../worlds/world.ts';
import { age } from './aging.ts';
import { type Measurement, type Outcome, WORKLOAD_NAMES, WORKLOADS, type WorkloadName } from './workloads.ts';

/** The work of one process: one set-up on one world. */
export interface Job {
  setup: SetupName;
  scene: SceneName;
  nodes: number;
  seed: number;
  /** Above 1, the world stands amid copies of itself that are out of sight. */
  copies: number;
  /** Whether the world is loaded from a `.glb` file, and that alone is timed. */
  fromGlb?: boolean;
  twist?: Twist;
  /** Frames of churn before the workloads. Even with 0 they are rehearsed, so that the code is as well compiled. */
  agedBy?: number;
  /** Whether the heap profiler runs, and nothing is timed. */
  garbage?: boolean;
  /** Whether it is too slow to be run in any round but the first. */
  once?: boolean;
  workloads: readonly WorkloadName[];
  sampleMs: number;
  /** Whether the answers are held against the model. */
  check: boolean;
}

export interface JobResult {
  /** Loading the engine's package. */
  importMs?: number;
  /** A cold build with its first frame. */
  buildMs: number;
  /** Retained after that frame. */
  bytesPerNode: number;
  /** In that frame. */
  visible: number;
  workloads: Partial<Record<WorkloadName, Measurement>>;
  /** Those of aging, or of garbage. */
  figures?: Record<string, number>;
  /** The engine's wrong answers. */
  faults: string[];
}

const REHEARSAL = { nodes: 1000, frames: 1000 };

function withAllViews(engine: Engine, world: World): Engine {
  if (world.views === 1) return engine;
  return {
    ...engine,
    frame: (camera) => viewsFrom(world, camera).reduce((sum, pose, view) => sum + engine.frame(pose, view), 0),
  };
}

export function runJob(job: Job, adapter: Adapter, watchMemory: () => () => number): JobResult {
  const plain = makeWorld(job.scene, job.nodes, job.seed);
  const world = surround(job.twist ? TWISTS[job.twist](plain) : plain, job.copies);
  const variant = job.setup.split(':')[1];
  const retained = watchMemory();
  const start = performance.now();
  const engine = withAllViews(adapter.build(world, variant), world);
  const visible = engine.frame(cameraAt(world, 0));
  const buildMs = performance.now() - start;
  const result: JobResult = { buildMs, bytesPerNode: retained() / world.count, visible, workloads: {}, faults: [] };
  if (job.agedBy !== undefined) {
    const small = makeWorld(job.scene, REHEARSAL.nodes, job.seed);
    age(adapter.build(small, variant), small, REHEARSAL.frames);
  }
  if (job.agedBy) result.figures = age(engine, world, job.agedBy);

  const checks = new Map<string, Outcome['check']>();
  checks.set('build', (referee) => referee.checkVisible(cameraAt(world, 0), visible));
  for (const name of WORKLOAD_NAMES.filter((each) => job.workloads.includes(each))) {
    const outcome = WORKLOADS[name](engine, world, job.sampleMs);
    if (!outcome) continue;
    result.workloads[name] = outcome.measurement;
    checks.set(name, outcome.check);
  }

  if (job.check) {
    const referee = new Referee(world, SETUPS[job.setup]);
    for (const [name, check] of checks) {
      check(referee);
      result.faults.push(...referee.takeFaults().map((fault) => `${name}: ${fault}`));
    }
  }
  return result;
}
