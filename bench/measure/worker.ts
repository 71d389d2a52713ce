// The entry of each measured process. Its argument is a job, and its last line of output the result, both in JSON.
import { SETUPS } from '../engines/setups.ts';
import { type Job, type JobResult, runJob } from './job.ts';
import { watchMemory } from './memory.ts';

async function run(job: Job): Promise<JobResult> {
  if (job.fromGlb) return (await import('../gltf/job.ts')).runGltfJob(job, watchMemory);
  const setup = SETUPS[job.setup];
  if (job.garbage) return (await import('./garbage.ts')).runGarbageJob(job, await setup.load());
  if (job.twist !== 'small') return runJob(job, await setup.load(), watchMemory);
  // Apart from the adapter, which also imports what other comparisons need.
  const start = performance.now();
  await import(setup.package);
  const importMs = performance.now() - start;
  return { ...runJob(job, await setup.load(), watchMemory), importMs };
}

const result = await run(JSON.parse(process.argv[2]));
// Some engines leave timers running.
process.stdout.write(`\n${JSON.stringify(result)}`, () => process.exit(0));
