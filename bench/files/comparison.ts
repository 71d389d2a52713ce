import { join } from 'node:path';
import type { Plan } from '../benchmark.ts';
import type { Job } from '../measure/job.ts';
import type { JobRunner } from '../measure/processes.ts';
import { describeJob } from '../measure/rounds.ts';
import { formatTable, type Table } from '../report/markdown.ts';
import type { FileResult } from './measure.ts';

export const FILES_WORKER = join(import.meta.dirname, 'worker.ts');

/** Saving and loading one world. */
export interface FilesSection {
  scene: string;
  nodes: number;
  tables: Table[];
  faults: string[];
}

const LARGER = 10;
const TIMES = { saveMs: 'save', loadMs: 'load', firstSaveMs: 'first save', firstLoadMs: 'first load' } as const;
const FIGURES = Object.keys(TIMES) as (keyof typeof TIMES)[];

export function compareFiles(
  { scenes, nodes, rounds, seed, sampleMs }: Plan,
  run: JobRunner<FileResult>,
): FilesSection[] {
  return scenes.flatMap((scene) =>
    nodes.map((count) => {
      const job: Job = { setup: 'helio', scene, nodes: count, seed, sampleMs, copies: 1, workloads: [], check: true };
      const others = [{ setup: 'helio:text' }, { setup: 'three' }, { nodes: count * LARGER }] as const;
      return compareOn([job, ...others.map((other) => ({ ...job, ...other }))], rounds, run);
    }),
  );
}

/** The jobs take turns, and each one's lowest figures count. */
function compareOn(jobs: readonly Job[], rounds: number, run: JobRunner<FileResult>): FilesSection {
  const best: FileResult[] = [];
  for (let round = 0; round < rounds; round++) {
    jobs.forEach((job, i) => {
      const result = run({ ...job, check: round === 0 });
      best[i] ??= result;
      for (const figure of FIGURES) best[i][figure] = Math.min(best[i][figure], result[figure]);
    });
  }
  const [helio, , three, larger] = best;
  const overHelio = (result: FileResult, share: number) =>
    [...FIGURES, 'bytes' as const].map((figure) => (result[figure] * share) / helio[figure]);
  const tables: Table[] = [
    {
      caption: 'Best median, in ms:',
      header: ['Engine', 'nodes', ...Object.values(TIMES), 'bytes/node'],
      rows: jobs.map(({ setup, nodes }, i) => [
        setup,
        nodes,
        ...FIGURES.map((each) => best[i][each]),
        best[i].bytes / nodes,
      ]),
    },
    {
      caption: 'For each node, as a multiple of helio:',
      header: ['Engine', ...Object.values(TIMES), 'bytes'],
      rows: [
        ['three', ...overHelio(three, 1)],
        [`helio, ${LARGER} times the nodes`, ...overHelio(larger, 1 / LARGER)],
      ],
    },
  ];
  const faults = jobs.flatMap((job, i) => best[i].faults.map((fault) => `${describeJob(job)}: ${fault}`));
  return { scene: jobs[0].scene, nodes: jobs[0].nodes, tables, faults };
}

export function formatFilesSection({ scene, nodes, tables, faults }: FilesSection): string {
  const verdict =
    faults.map((fault) => `- **Fault:** ${fault}`).join('\n') || 'Every loaded world agrees with the model.';
  return [
    `### Saving and loading: ${scene}, ${nodes.toLocaleString('en-US')} nodes`,
    ...tables.map(formatTable),
    verdict,
  ].join('\n\n');
}
