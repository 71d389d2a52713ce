// As measure/worker.ts, for saving and loading.
import { SETUPS } from '../engines/setups.ts';
import type { Job } from '../measure/job.ts';
import { measureFiles } from './measure.ts';

const job: Job = JSON.parse(process.argv[2]);
process.stdout.write(`\n${JSON.stringify(await measureFiles(job, await SETUPS[job.setup].load()))}`);
