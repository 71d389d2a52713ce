import { createHash } from 'node:crypto';
import { Scene, type View } from 'helio-scene';
import { startThreads } from 'helio-scene/threads';
import { Referee } from '../check/referee.ts';
import { buildIn, cull } from '../engines/helio.ts';
import { SETUPS } from '../engines/setups.ts';
import type { Job } from '../measure/job.ts';
import { sample } from '../measure/sample.ts';
import { cameraAt, makePoses, pick, poseAt } from '../worlds/motion.ts';
import { makeWorld } from '../worlds/scenes.ts';

export interface ThreadsJob extends Job {
  /** With 0, the scene never meets `startThreads`. */
  workers: number;
}

export interface ThreadsResult {
  /** An update after every node was written, and after the root alone was. */
  allMs: number;
  rootMs: number;
  /** A whole cull, with its queue. */
  cullMs: number;
  bytesPerNode: number;
  /** Of the tasks, the share that workers did. */
  workerShare: number;
  /** Of the matrices and the visible nodes, in order, after a fixed run of frames. */
  digest: string;
  faults: string[];
}

/** Enough for all that moves to have reached the dynamic index. */
const SETTLING_FRAMES = 8;

export async function measureThreads(job: ThreadsJob, watchMemory: () => () => number): Promise<ThreadsResult> {
  const world = makeWorld(job.scene, job.nodes, job.seed);
  const poses = makePoses(pick(world, 1));
  const retained = watchMemory();
  const scene = new Scene();
  const threads = job.workers > 0 ? await startThreads(scene, { workers: job.workers }) : null;
  const view = scene.createView();
  const { engine, handles } = buildIn(scene, view, world, 'bulk');
  let visible = engine.frame(cameraAt(world, 0));
  const bytesPerNode = retained() / world.count;

  const writeAll = (frame: number): void => {
    poseAt(world, frame, poses);
    engine.move(poses.nodes, poses.positions, poses.quaternions);
  };
  engine.willMove?.(poses.nodes);
  for (let frame = 1; frame <= SETTLING_FRAMES; frame++) {
    writeAll(frame);
    visible = engine.frame(cameraAt(world, frame));
  }
  const digest = digestOf(scene, view, handles);
  const faults = threads?.fallback ? [`there are no threads: ${threads.fallback.message}`] : [];
  if (job.check) {
    const referee = new Referee(world, SETUPS.helio);
    referee.model.move(poses);
    referee.checkVisible(cameraAt(world, SETTLING_FRAMES), visible);
    faults.push(...referee.takeFaults());
  }

  const time = (prepare: (frame: number) => void, step: (frame: number) => number, least: number): number => {
    const record = (_: number, count: number): void => {
      if (count < least) faults[0] ??= `a step did ${count} nodes, and should have done at least ${least}`;
    };
    return sample({ prepare, step, record }, job.sampleMs).medianMs;
  };
  const update = (): number => scene.update().transformsUpdated;
  const allMs = time(writeAll, update, poses.nodes.length);
  const rootMs = time((frame) => scene.setPosition(handles[0], [Math.sin(frame), 0, 0]), update, world.count);
  const look = (frame: number): number => cull(view, { ...world.camera, ...cameraAt(world, frame) });
  const cullMs = time(() => {}, look, 1);
  const workerShare = threads ? threads.stats.workerTaskCount / Math.max(threads.stats.taskCount, 1) : 0;
  return { allMs, rootMs, cullMs, bytesPerNode, workerShare, digest, faults };
}

function digestOf(scene: Scene, view: View, handles: Int32Array): string {
  const hash = createHash('sha1').update(Int32Array.from(view.visibleNodes()));
  const matrix = new Float64Array(16);
  for (const node of handles) hash.update(scene.getWorldMatrix(node, matrix));
  return hash.digest('hex');
}
