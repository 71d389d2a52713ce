import type { Adapter, Engine, LoadedWorld, SavedFile } from '../engines/engine.ts';
import type { Job } from '../measure/job.ts';
import { median } from '../measure/sample.ts';
import { cameraAt } from '../worlds/motion.ts';
import { makeWorld } from '../worlds/scenes.ts';
import { checkLoaded } from './check.ts';

export interface FileResult {
  /** The first call in a process, and the median of those after it. */
  firstSaveMs: number;
  saveMs: number;
  firstLoadMs: number;
  loadMs: number;
  bytes: number;
  faults: string[];
}

const LEAST_SAMPLES = 3;

export async function measureFiles(job: Job, adapter: Adapter): Promise<FileResult> {
  const world = makeWorld(job.scene, job.nodes, job.seed);
  const engine = adapter.build(world, job.setup.split(':')[1]) as Required<Engine>;
  engine.frame(cameraAt(world, 0));

  let file: SavedFile = '';
  const [firstSaveMs, saveMs] = await time(job.sampleMs, engine.save, (saved) => {
    file = saved;
  });
  let faults: string[] | undefined;
  const [firstLoadMs, loadMs] = await time(
    job.sampleMs,
    () => engine.load(file),
    (loaded: LoadedWorld) => {
      faults ??= job.check ? checkLoaded(world, loaded) : [];
      loaded.dispose();
    },
  );
  return { firstSaveMs, saveMs, firstLoadMs, loadMs, bytes: Buffer.byteLength(file), faults: faults ?? [] };
}

/** Garbage is collected before each call, so that none pays for the one before. */
async function time<T>(
  sampleMs: number,
  step: () => Promise<T>,
  after: (result: T) => void,
): Promise<[number, number]> {
  const times: number[] = [];
  for (let spent = 0; times.length <= LEAST_SAMPLES || spent < sampleMs; spent += times[times.length - 1]) {
    globalThis.gc?.();
    const start = performance.now();
    const result = await step();
    times.push(performance.now() - start);
    after(result);
  }
  return [times[0], median(times.slice(1))];
}
