// The entry of each measured process. Its argument is a job, and its last line of output the result, both in JSON.
import { SETUPS } from '../engines/setups.ts';
import { type Job, runJob } from './job.ts';
import { watchMemory } from './memory.ts';

const job: Job = JSON.parse(process.argv[2]);
const result = job.fromGlb
  ? await (await import('../gltf/job.ts')).runGltfJob(job, watchMemory)
  : runJob(job, await SETUPS[job.setup].load(), watchMemory);
// Some engines leave timers running.
process.stdout.write(`\n${JSON.stringify(result)}`, () => process.exit(0));
