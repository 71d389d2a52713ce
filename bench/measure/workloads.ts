// What is timed. As with the scenes, a change here makes earlier figures incomparable: add a workload instead.
import type { Referee } from '../check/referee.ts';
import type { Engine } from '../engines/engine.ts';
import { cameraAt, makePoses, makeRays, pick, poseAt } from '../worlds/motion.ts';
import type { World } from '../worlds/world.ts';
import { median, type Steps, sample, type Timing } from './sample.ts';

export interface Measurement extends Timing {
  /** The visible count of the workload's first frame. */
  visible?: number;
  /** The median of each figure that the engine reports for itself. */
  stages?: Record<string, number>;
}

export interface Outcome {
  measurement: Measurement;
  /** Tells the referee what was done and what the engine answered. It is slow, so it waits until all timing is over. */
  check(referee: Referee): void;
}

/** Returns null if the engine cannot do it. */
type Workload = (engine: Engine, world: World, sampleMs: number) => Outcome | null;

const RAYS = 64;
const CHURN_SEEDS = [4, 5, 6, 7];

/** Times frames. The last is the one checked, as it shows whatever went stale along the way. */
function frames(engine: Engine, world: World, sampleMs: number, steps: Omit<Steps, 'record'>): Outcome {
  const stages: Record<string, number>[] = [];
  let visible = 0;
  let lastFrame = 0;
  let lastVisible = 0;
  const record: Steps['record'] = (frame, result, isWarm) => {
    if (frame === 0) visible = result;
    lastFrame = frame;
    lastVisible = result;
    if (isWarm && engine.stages) stages.push(engine.stages());
  };
  const measurement: Measurement = { ...sample({ ...steps, record }, sampleMs), visible };
  if (stages.length > 0) {
    const medians = Object.keys(stages[0]).map((name) => [name, median(stages.map((each) => each[name]))]);
    const byName: Record<string, number> = Object.fromEntries(medians);
    measurement.stages = { ...byName, ...engine.afterStages?.(byName) };
  }
  return { measurement, check: (referee) => referee.checkVisible(cameraAt(world, lastFrame), lastVisible) };
}

const still: Workload = (engine, world, sampleMs) =>
  frames(engine, world, sampleMs, { step: (frame) => engine.frame(cameraAt(world, frame)) });

function moving(share: number): Workload {
  return (engine, world, sampleMs) => {
    const poses = makePoses(pick(world, share));
    const { nodes, positions, quaternions } = poses;
    engine.willMove?.(nodes);
    const { measurement, check } = frames(engine, world, sampleMs, {
      prepare: (frame) => poseAt(world, frame, poses),
      step(frame) {
        engine.move(nodes, positions, quaternions);
        return engine.frame(cameraAt(world, frame));
      },
    });
    return {
      measurement,
      check(referee) {
        referee.model.move(poses);
        check(referee);
      },
    };
  };
}

const churn: Workload = (engine, world, sampleMs) => {
  const { replace } = engine;
  if (!replace) return null;
  const sets = CHURN_SEEDS.map((seed) => pick(world, 0.01, { leaves: true, seed }));
  engine.willMove?.(new Int32Array(0));
  const { measurement, check } = frames(engine, world, sampleMs, {
    step(frame) {
      replace(sets[frame % sets.length]);
      return engine.frame(cameraAt(world, frame));
    },
  });
  return {
    measurement,
    check(referee) {
      for (const nodes of sets) referee.model.replace(nodes);
      check(referee);
    },
  };
};

const raycast: Workload = (engine, world, sampleMs) => {
  const { raycast } = engine;
  if (!raycast) return null;
  const rays = makeRays(world, RAYS);
  const distances: number[] = [];
  const steps: Steps = {
    step: (frame) => raycast(rays[frame % RAYS].origin, rays[frame % RAYS].direction),
    record(frame, distance) {
      distances[frame % RAYS] = distance;
    },
  };
  return {
    measurement: sample(steps, sampleMs),
    check: (referee) => referee.checkDistances(rays.slice(0, distances.length), distances),
  };
};

/** They run in this order, each on the world as the one before left it. */
export const WORKLOADS = {
  static: still,
  raycast,
  move1: moving(0.01),
  move30: moving(0.3),
  move100: moving(1),
  churn1: churn,
};
export type WorkloadName = keyof typeof WORKLOADS;
export const WORKLOAD_NAMES = Object.keys(WORKLOADS) as WorkloadName[];
