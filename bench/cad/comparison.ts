import { join } from 'node:path';
import type { Plan } from '../benchmark.ts';
import type { Job } from '../measure/job.ts';
import type { JobRunner } from '../measure/processes.ts';
import { formatTable, type Table } from '../report/markdown.ts';
import type { CadResult } from './measure.ts';

export const CAD_WORKER = join(import.meta.dirname, 'worker.ts');
export const CAD_SETUPS = ['helio', 'helio:render', 'three:tuned', 'three:bvh', 'three:batched'];

export interface CadPlan extends Pick<Plan, 'rounds' | 'seed' | 'sampleMs'> {
  parts: number;
  cadEngines: readonly string[];
}

export interface CadSection {
  parts: number;
  tables: Table[];
  faults: string[];
}

/** The set-ups take turns, and each one's lowest medians count. */
export function compareCad(plan: CadPlan, run: JobRunner<CadResult>): CadSection {
  const { parts, cadEngines, rounds, seed, sampleMs } = plan;
  const results = cadEngines.map((): CadResult[] => []);
  for (let round = 0; round < rounds; round++) {
    cadEngines.forEach((setup, i) => {
      const job = { setup, scene: 'cad', nodes: parts, seed, sampleMs, copies: 1, workloads: [], check: round === 0 };
      results[i].push(run(job as Job));
    });
  }
  const actions = Object.keys(results[0][0].ms);
  const best = (i: number, action: string): number => Math.min(...results[i].map(({ ms }) => ms[action]));
  const rowsOf = (cell: (i: number, action: string) => number) =>
    cadEngines.map((setup, i) => [setup, ...actions.map((action) => cell(i, action))]);
  const header = ['Engine', ...actions];
  const tables = [{ caption: 'Best median, with the next draw list, in ms:', header, rows: rowsOf(best) }];
  if (cadEngines.length > 1) {
    const rows = rowsOf((i, action) => best(i, action) / best(0, action)).slice(1);
    tables.push({ caption: `As a multiple of ${cadEngines[0]}:`, header, rows });
  }
  const faults = cadEngines.flatMap((setup, i) => results[i][0].faults.map((fault) => `${setup}: ${fault}`));
  return { parts, tables, faults };
}

export function formatCadSection({ parts, tables, faults }: CadSection): string {
  const verdict = faults.map((fault) => `- **Fault:** ${fault}`).join('\n') || 'Every answer agrees with the model.';
  return [`### An assembly of ${parts.toLocaleString('en-US')} parts`, ...tables.map(formatTable), verdict].join(
    '\n\n',
  );
}
