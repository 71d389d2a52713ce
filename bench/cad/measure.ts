import type { Job } from '../measure/job.ts';
import { sample } from '../measure/sample.ts';
import { random } from '../worlds/random.ts';
import type { Vec3 } from '../worlds/rotation.ts';
import { type Assembly, makeAssembly, nearestHit, partsBelow, type Viewer, worldPositions } from './assembly.ts';

export interface CadResult {
  /** Medians, by what was done. */
  ms: Record<string, number>;
  faults: string[];
}

export type Build = (assembly: Assembly, variant?: string) => Viewer | Promise<Viewer>;

const RAYS = 64;
const WARM_UP_ROUNDS = 12;
/** In metres. A matrix of floats misplaces a part by 8 µm at the far side, and a ray may graze it. */
const TOLERANCE = 1e-3;
const MOST_ISOLATED_FOR_PICKS = 1000;

/** `job.nodes` is the number of parts. */
export async function measureCad(
  job: Pick<Job, 'nodes' | 'seed' | 'sampleMs' | 'check'> & { setup: string },
  build: Build,
): Promise<CadResult> {
  const assembly = makeAssembly(job.nodes, job.seed);
  const { nodes, camera } = assembly;
  const viewer = await build(assembly, job.setup.split(':')[1]);
  const centres = worldPositions(assembly);
  const next = random(job.seed);
  const result: CadResult = { ms: {}, faults: [] };

  const time = (name: string, prepare: (frame: number) => void, act: (frame: number) => void): void => {
    const step = (frame: number): number => {
      act(frame);
      return 0;
    };
    result.ms[name] = sample({ prepare, step, record() {} }, job.sampleMs).medianMs;
  };
  const checkDrawn = (name: string, top: number): void => {
    if (!job.check) return;
    const drawn = Int32Array.from(viewer.drawn()).sort();
    if (drawn.join() !== partsBelow(assembly, top).join()) result.faults.push(`${name}: other parts are drawn`);
  };
  const timePicks = (name: string, top: number): void => {
    const parts = partsBelow(assembly, top);
    const directions = Array.from({ length: RAYS }, () => {
      const aim = centres[parts[Math.floor(next() * parts.length)]].map((value, axis) => value - camera.position[axis]);
      return aim.map((value) => value / Math.hypot(...aim)) as Vec3;
    });
    const hits: ReturnType<Viewer['pick']>[] = [];
    const pick = (frame: number): void => {
      hits[frame % RAYS] = viewer.pick(camera.position, directions[frame % RAYS], top);
    };
    time(name, () => {}, pick);
    const isRight = (hit: (typeof hits)[0], ray: number): boolean => {
      const { node, distance } = nearestHit(assembly, centres, parts, camera.position, directions[ray]);
      return hit?.node === node && Math.abs(hit.distance - distance) <= TOLERANCE;
    };
    if (job.check && !hits.every(isRight)) result.faults.push(`${name}: another part or distance was found`);
  };

  // What building left behind, and the first compilation of both ways to draw, would else fall on the first workload.
  globalThis.gc?.();
  for (let round = 0; round < WARM_UP_ROUNDS; round++) {
    viewer.isolate(nodes[nodes.length - 1].parent);
    viewer.showAll();
  }

  // Subassemblies of 10 parts, 100 and so on. Each sample isolates another one, from a frame that shows everything.
  let isolated = 0;
  for (let size = 10; size * 2 <= job.nodes; size *= 10) {
    const near = nodes.flatMap((node, i) =>
      !node.part && node.size <= size && nodes[node.parent].size > size ? i : [],
    );
    const name = `isolate ${nodes[near[0]].size.toLocaleString('en-US')}`;
    let top = 0;
    const prepare = (): void => {
      viewer.showAll();
      top = near[Math.floor(next() * near.length)];
    };
    time(name, prepare, () => viewer.isolate(top));
    checkDrawn(name, top);
    if (size <= MOST_ISOLATED_FOR_PICKS) isolated = top;
  }
  time('show all', () => viewer.isolate(isolated), viewer.showAll);
  checkDrawn('show all', 0);
  timePicks('pick', 0);
  viewer.isolate(isolated);
  timePicks(`pick among ${nodes[isolated].size.toLocaleString('en-US')}`, isolated);
  return result;
}
