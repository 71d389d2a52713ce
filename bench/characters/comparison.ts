import { join } from 'node:path';
import type { Plan } from '../benchmark.ts';
import type { JobRunner } from '../measure/processes.ts';
import { formatTable, type Table } from '../report/markdown.ts';
import type { CrowdResult } from './measure.ts';

export const CHARACTERS_WORKER = join(import.meta.dirname, 'worker.ts');

export interface CharactersSection {
  characters: number;
  table: Table;
  faults: string[];
}

const SETUPS = ['helio', 'helio:twin', 'three', 'three:tuned'] as const;

/** The set-ups take turns, and each one's lowest medians count. */
export function compareCharacters(
  { characters, rounds, seed, sampleMs }: Pick<Plan, 'rounds' | 'seed' | 'sampleMs'> & { characters: number },
  run: JobRunner<CrowdResult>,
): CharactersSection {
  const results = SETUPS.map((): CrowdResult[] => []);
  for (let round = 0; round < rounds; round++) {
    SETUPS.forEach((setup, i) => {
      console.error(`running ${setup}, ${characters} characters`);
      results[i].push(
        run({ setup, scene: 'flat', nodes: characters, seed, sampleMs, copies: 1, workloads: [], check: round === 0 }),
      );
    });
  }
  const best = (i: number, figure: 'medianMs' | 'bytes') =>
    [0, 1].map((workload) => Math.min(...results[i].map((result) => result[figure][workload])));
  const table = {
    caption: 'Best median of an update, in ms:',
    header: ['Engine', 'one clip', 'two clips', 'one, over helio', 'two, over helio', 'bytes of garbage'],
    rows: SETUPS.map((setup, i) => [
      setup,
      ...best(i, 'medianMs'),
      ...best(i, 'medianMs').map((ms, workload) => ms / best(0, 'medianMs')[workload]),
      Math.max(...best(i, 'bytes')),
    ]),
  };
  const faults = SETUPS.flatMap((setup, i) => results[i][0].faults.map((fault) => `${setup}: ${fault}`));
  return { characters, table, faults };
}

export function formatCharactersSection({ characters, table, faults }: CharactersSection): string {
  const verdict = faults.map((fault) => `- **Fault:** ${fault}`).join('\n') || 'Every pose agrees with the model.';
  return [`### ${characters.toLocaleString('en-US')} animated characters`, formatTable(table), verdict].join('\n\n');
}
