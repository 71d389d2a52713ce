import { getHeapStatistics } from 'node:v8';
import type { Job } from '../measure/job.ts';
import { median, sample } from '../measure/sample.ts';
import { type Crowd, FRAME, type Member, makeCrowd, verticesOf } from './character.ts';

/** For each member playing one clip, and then a blend of two. */
export interface CrowdResult {
  medianMs: number[];
  /** Of garbage, in one update. */
  bytes: number[];
  faults: string[];
}

/** In metres. Floats resolve 8 µm at the far side of the crowd. */
const TOLERANCE = 1e-4;
const MEMBERS_CHECKED = 50;
const GARBAGE_FRAMES = 21;

/** `job.nodes` is the number of characters. */
export function measureCrowd(job: Job, build: (members: readonly Member[], variant?: string) => Crowd): CrowdResult {
  const result: CrowdResult = { medianMs: [], bytes: [], faults: [] };
  for (const clipCount of [1, 2]) {
    const members = makeCrowd(job.nodes, clipCount, job.seed);
    const crowd = build(members, job.setup.split(':')[1]);
    let frames = 0;
    const step = (): number => {
      crowd.update(FRAME);
      return ++frames;
    };
    result.medianMs.push(sample({ step, record() {} }, job.sampleMs).medianMs);
    result.bytes.push(Math.max(garbageOf(step) - garbageOf(() => 0), 0));

    for (let i = 0; job.check && i < members.length; i += Math.ceil(members.length / MEMBERS_CHECKED)) {
      const found = crowd.verticesOf(i);
      if (verticesOf(members[i], frames).every((value, at) => Math.abs(found[at] - value) <= TOLERANCE)) continue;
      result.faults.push(`with ${clipCount} clips, character ${i} is in a wrong pose`);
      break;
    }
  }
  return result;
}

/** The median leaves out the frames in which a collection fell. */
function garbageOf(step: () => number): number {
  const growths = Array.from({ length: GARBAGE_FRAMES }, () => {
    const before = getHeapStatistics().used_heap_size;
    step();
    return getHeapStatistics().used_heap_size - before;
  });
  return median(growths);
}
