import { Referee } from '../check/referee.ts';
import { SETUPS } from '../engines/setups.ts';
import type { Job, JobResult } from '../measure/job.ts';
import { cameraAt } from '../worlds/motion.ts';
import { makeWorld } from '../worlds/scenes.ts';
import type { CameraPose, World } from '../worlds/world.ts';
import { writeGlb } from './write-glb.ts';

/** Loads a file. The result makes a frame up to its draw list, and returns how many meshes are visible. */
export type Open = (file: Uint8Array<ArrayBuffer>, world: World) => Promise<(camera: CameraPose) => number>;

/** Times a cold load of the world's `.glb`, from its bytes to the end of the first frame. */
export async function runGltfJob(job: Job, watchMemory: () => () => number): Promise<JobResult> {
  const { open } = await (job.setup === 'helio' ? import('./helio.ts') : import('./three.ts'));
  const world = makeWorld(job.scene, job.nodes, job.seed);
  const file = await writeGlb(world);
  const camera = cameraAt(world, 0);
  // This also collects what the writing left.
  const retained = watchMemory();
  const start = performance.now();
  const frame = await open(file, world);
  const visible = frame(camera);
  const buildMs = performance.now() - start;
  const bytesPerNode = retained() / world.count;

  // A second frame keeps the scene alive until here.
  const again = frame(camera);
  const referee = new Referee(world, SETUPS[job.setup]);
  if (job.check) for (const count of [visible, again]) referee.checkVisible(camera, count);
  return { buildMs, bytesPerNode, visible, workloads: {}, faults: referee.takeFaults() };
}
