import { Referee } from '../check/referee.ts';
import type { Adapter } from '../engines/engine.ts';
import { SETUPS, type SetupName } from '../engines/setups.ts';
import { cameraAt } from '../worlds/motion.ts';
import { makeWorld, type SceneName } from '../worlds/scenes.ts';
import { surround } from '../worlds/world.ts';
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
  workloads: readonly WorkloadName[];
  sampleMs: number;
  /** Whether the answers are held against the model. */
  check: boolean;
}

export interface JobResult {
  /** A cold build with its first frame. */
  buildMs: number;
  /** Retained after that frame. */
  bytesPerNode: number;
  /** In that frame. */
  visible: number;
  workloads: Partial<Record<WorkloadName, Measurement>>;
  /** The engine's wrong answers. */
  faults: string[];
}

export function runJob(job: Job, adapter: Adapter, watchMemory: () => () => number): JobResult {
  const world = surround(makeWorld(job.scene, job.nodes, job.seed), job.copies);
  const retained = watchMemory();
  const start = performance.now();
  const engine = adapter.build(world, job.setup.split(':')[1]);
  const visible = engine.frame(cameraAt(world, 0));
  const buildMs = performance.now() - start;
  const result: JobResult = { buildMs, bytesPerNode: retained() / world.count, visible, workloads: {}, faults: [] };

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
