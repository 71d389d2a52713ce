import { Referee } from '../check/referee.ts';
import type { Loader } from '../engines/engine.ts';
import { SETUPS } from '../engines/setups.ts';
import { cameraAt } from '../worlds/motion.ts';
import { makeWorld } from '../worlds/scenes.ts';
import type { Job, JobResult } from './job.ts';

/** Times a cold load of the world's `.glb`, from its bytes to the end of the first frame. */
export async function runLoadJob(
  job: Job,
  loader: Loader,
  file: Uint8Array<ArrayBuffer>,
  watchMemory: () => () => number,
): Promise<JobResult> {
  const world = makeWorld(job.scene, job.nodes, job.seed);
  const camera = cameraAt(world, 0);
  const retained = watchMemory();
  const start = performance.now();
  const loaded = await loader.open(file, world);
  const visible = loaded.frame(camera);
  const buildMs = performance.now() - start;
  const bytesPerNode = retained() / world.count;

  const referee = new Referee(world, SETUPS[job.setup]);
  // A second frame also keeps the scene alive while its memory is measured.
  if (job.check) referee.checkVisible(camera, loaded.frame(camera));
  return { buildMs, bytesPerNode, visible, workloads: {}, faults: referee.takeFaults() };
}
