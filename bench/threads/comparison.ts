import { join } from 'node:path';
import type { Plan } from '../benchmark.ts';
import type { JobRunner } from '../measure/processes.ts';
import { formatTable, type Table } from '../report/markdown.ts';
import type { ThreadsJob, ThreadsResult } from './measure.ts';

export const THREADS_WORKER = join(import.meta.dirname, 'worker.ts');

export interface ThreadsPlan {
  threadsNodes: number;
  workers: number;
}

/** One world on one thread, and on several. */
export interface ThreadsSection {
  scene: string;
  nodes: number;
  table: Table;
  faults: string[];
}

const TIMES = { allMs: 'update, every node written', rootMs: 'update, the root moved', cullMs: 'cull' } as const;
const FIGURES = Object.keys(TIMES) as (keyof typeof TIMES)[];

export function compareThreads(
  { scenes, threadsNodes: nodes, workers, rounds, seed, sampleMs }: Omit<Plan, 'comparisons'> & ThreadsPlan,
  run: JobRunner<ThreadsResult>,
): ThreadsSection[] {
  return scenes.map((scene) => {
    const best: ThreadsResult[] = [];
    const faults = new Set<string>();
    // The two take turns, and each one's lowest figures count.
    for (let round = 0; round < rounds; round++) {
      [0, workers].forEach((count, i) => {
        const base = { setup: 'helio:bulk', scene, nodes, seed, sampleMs, copies: 1, workloads: [] } as const;
        const job: ThreadsJob = { ...base, check: round === 0, workers: count };
        const result = run(job);
        best[i] ??= result;
        for (const figure of FIGURES) best[i][figure] = Math.min(best[i][figure], result[figure]);
        for (const fault of result.faults) faults.add(`${count} workers: ${fault}`);
        if (result.digest !== best[0].digest) faults.add(`${count} workers: the results differ from one thread's`);
      });
    }
    const [one, many] = best;
    const table: Table = {
      caption: `Best median, in ms. Workers did ${Math.round(many.workerShare * 100)}% of the tasks.`,
      header: ['Step', '1 thread', `${workers + 1} threads`, 'times as fast'],
      rows: [
        ...FIGURES.map((each) => [TIMES[each], one[each], many[each], one[each] / many[each]]),
        ['bytes/node, shared memory counted', one.bytesPerNode, many.bytesPerNode, undefined],
      ],
    };
    return { scene, nodes, table, faults: [...faults] };
  });
}

export function formatThreadsSection({ scene, nodes, table, faults }: ThreadsSection): string {
  const verdict =
    faults.map((fault) => `- **Fault:** ${fault}`).join('\n') ||
    'The matrices and the visible nodes are the same, bit for bit and in order, and the count agrees with the model.';
  return [`### Threads: ${scene}, ${nodes.toLocaleString('en-US')} nodes`, formatTable(table), verdict].join('\n\n');
}
