// As measure/worker.ts, for a viewer of an assembly.
import type { Job } from '../measure/job.ts';
import { measureCad } from './measure.ts';

const job: Job = JSON.parse(process.argv[2]);
const { build } = await (job.setup.startsWith('helio') ? import('./helio.ts') : import('./three.ts'));
// A device would keep the process alive.
process.stdout.write(`\n${JSON.stringify(await measureCad(job, build))}`, () => process.exit());
