// As measure/worker.ts, for threads.
import { watchMemory } from '../measure/memory.ts';
import { measureThreads } from './measure.ts';

process.stdout.write(`\n${JSON.stringify(await measureThreads(JSON.parse(process.argv[2]), watchMemory))}`);
