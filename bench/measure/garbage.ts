// What steady frames allocate, by V8's sampling heap profiler.
import { type HeapProfiler, Session } from 'node:inspector';
import { Referee } from '../check/referee.ts';
import type { Adapter, Engine } from '../engines/engine.ts';
import { SETUPS } from '../engines/setups.ts';
import { cameraAt, makePoses, pick, poseAt } from '../worlds/motion.ts';
import { makeWorld } from '../worlds/scenes.ts';
import type { World } from '../worlds/world.ts';
import type { Job, JobResult } from './job.ts';

/** The share of the nodes that each moves. */
export const GARBAGE_WORKLOADS = { static: 0, move1: 0.01, move100: 1 };

/** The smallest object, so that hardly one is missed. */
const SAMPLE_BYTES = 16;
/** Cameras and poses are worked out beforehand, for a loop of this many frames. */
const LOOP = 4;
const FRAMES = 25 * LOOP;
/** Code that is not yet optimised boxes every double, and what runs once a frame takes thousands of frames to be. */
const REHEARSAL = { nodes: 600, frames: 8000 };

/** Bytes a frame, by the function that allocates them. Inlined functions count as their caller. */
export function garbageOf(step: (frame: number) => void, frames: number): Map<string, number> {
  function profiledFrames(): void {
    for (let frame = 0; frame < frames; frame++) step(frame);
  }
  const session = new Session();
  session.connect();
  session.post('HeapProfiler.startSampling', {
    samplingInterval: SAMPLE_BYTES,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  });
  profiledFrames();
  const bytes = new Map<string, number>();
  function add({ callFrame, selfSize, children }: HeapProfiler.SamplingHeapProfileNode, isInside: boolean): void {
    const name = callFrame.functionName || '(anonymous)';
    const counts = isInside || name === profiledFrames.name;
    if (counts && selfSize > 0) bytes.set(name, (bytes.get(name) ?? 0) + selfSize / frames);
    for (const child of children) add(child, counts);
  }
  // A session on its own thread answers at once.
  session.post('HeapProfiler.stopSampling', (error, result) => {
    if (error) throw error;
    add(result.profile.head, false);
  });
  session.disconnect();
  return bytes;
}

/** Frames whose caller allocates nothing. */
function loopOf(engine: Engine, world: World, share: number) {
  const nodes = pick(world, share);
  const script = Array.from({ length: LOOP }, (_, frame) => {
    const poses = makePoses(nodes);
    poseAt(world, frame, poses);
    return { poses, camera: cameraAt(world, frame), visible: 0 };
  });
  engine.willMove?.(nodes);
  function step(frame: number): void {
    const now = script[frame % LOOP];
    if (nodes.length > 0) engine.move(nodes, now.poses.positions, now.poses.quaternions);
    now.visible = engine.frame(now.camera);
  }
  return { step, last: script[LOOP - 1] };
}

/** Its figures are `WORKLOAD FUNCTION`, in bytes a frame. */
export function runGarbageJob(job: Job, adapter: Adapter): JobResult {
  const result: JobResult = { buildMs: Number.NaN, bytesPerNode: Number.NaN, visible: 0, workloads: {}, faults: [] };
  const [small, world] = [REHEARSAL.nodes, job.nodes].map((nodes) => makeWorld(job.scene, nodes, job.seed));
  const [understudy, engine] = [small, world].map((each) => adapter.build(each, job.setup.split(':')[1]));
  const referee = new Referee(world, SETUPS[job.setup]);
  result.figures = {};
  for (const [name, share] of Object.entries(GARBAGE_WORKLOADS)) {
    const { step, last } = loopOf(engine, world, share);
    const rehearse = loopOf(understudy, small, share).step;
    // The large world takes paths that the small one does not, and they must be known before the code is optimised.
    for (let frame = 0; frame < FRAMES; frame++) step(frame);
    for (let frame = 0; frame < REHEARSAL.frames; frame++) rehearse(frame);
    for (let frame = 0; frame < FRAMES; frame++) step(frame);
    for (const [site, bytes] of garbageOf(step, FRAMES)) result.figures[`${name} ${site}`] = bytes;
    referee.model.move(last.poses);
    if (job.check) referee.checkVisible(last.camera, last.visible);
    result.faults.push(...referee.takeFaults().map((fault) => `${name}: ${fault}`));
  }
  return result;
}
