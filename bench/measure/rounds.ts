import type { Job, JobResult } from './job.ts';
import type { JobRunner } from './processes.ts';
import { WORKLOAD_NAMES } from './workloads.ts';

/** A job, and the best that it did in any round. */
export interface Entry {
  job: Job;
  best: JobResult;
}

export const describeJob = ({ setup, scene, nodes, copies }: Job): string =>
  `${setup}, ${scene}, ${nodes * copies} nodes`;

/**
 * Runs the jobs in turn, `rounds` times over, so that a noisy spell does not fall on one of them alone.
 * Only the first round is checked, as the model is slow. A job that fails is a fault, and is not run again.
 */
export function runRounds(
  jobs: readonly Job[],
  rounds: number,
  run: JobRunner,
): { entries: Entry[]; faults: string[] } {
  const results = new Map(jobs.map((job) => [job, [] as JobResult[]]));
  const faults: string[] = [];
  for (let round = 0; round < rounds; round++) {
    for (const [job, soFar] of results) {
      if (job.once && round > 0) continue;
      try {
        const result = run({ ...job, check: job.check && round === 0 });
        soFar.push(result);
        faults.push(...result.faults.map((fault) => `${describeJob(job)}: ${fault}`));
      } catch (error) {
        faults.push(`${describeJob(job)}: ${(error as Error).message}`);
        results.delete(job);
      }
    }
  }
  return { entries: Array.from(results, ([job, all]) => ({ job, best: bestOf(all) })), faults };
}

/** Noise only ever adds time, so the lowest median is the truest. */
function bestOf(results: readonly JobResult[]): JobResult {
  const workloads: JobResult['workloads'] = {};
  for (const name of WORKLOAD_NAMES) {
    const [best] = results.flatMap((result) => result.workloads[name] ?? []).sort((a, b) => a.medianMs - b.medianMs);
    if (best) workloads[name] = best;
  }
  const lowest = (of: (result: JobResult) => number | undefined) => Math.min(...results.map((each) => of(each) ?? 0));
  const { importMs, figures } = results[0];
  return {
    ...results[0],
    importMs: importMs && lowest((result) => result.importMs),
    figures:
      figures && Object.fromEntries(Object.keys(figures).map((name) => [name, lowest((each) => each.figures?.[name])])),
    buildMs: lowest((result) => result.buildMs),
    bytesPerNode: lowest((result) => result.bytesPerNode),
    workloads,
  };
}
