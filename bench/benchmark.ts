import type { Comparison } from './comparisons/comparison.ts';
import { engines } from './comparisons/engines.ts';
import { floors } from './comparisons/floors.ts';
import { garbage } from './comparisons/garbage.ts';
import { gltf } from './comparisons/gltf.ts';
import { growth } from './comparisons/growth.ts';
import { HARD_CASES } from './comparisons/hard-cases.ts';
import { kernels } from './comparisons/kernels.ts';
import { ray } from './comparisons/ray.ts';
import { scale } from './comparisons/scale.ts';
import { views } from './comparisons/views.ts';
import { SETUPS, type SetupName } from './engines/setups.ts';
import type { Job } from './measure/job.ts';
import type { JobRunner } from './measure/processes.ts';
import { type Entry, runRounds } from './measure/rounds.ts';
import type { WorkloadName } from './measure/workloads.ts';
import { formatMachine, type Machine, readMachine } from './report/machine.ts';
import { formatTable, type Table } from './report/markdown.ts';
import type { SceneName } from './worlds/scenes.ts';

export const COMPARISONS = { engines, kernels, scale, views, ray, gltf, floors, growth, garbage, ...HARD_CASES };
export type ComparisonName = keyof typeof COMPARISONS;

export interface Plan {
  comparisons: readonly ComparisonName[];
  engines: readonly SetupName[];
  scenes: readonly SceneName[];
  nodes: readonly number[];
  /** Default: each comparison's own. */
  workloads?: readonly WorkloadName[];
  rounds: number;
  seed: number;
  sampleMs: number;
}

/** One comparison on one world. */
export interface Section {
  comparison: ComparisonName;
  scene: SceneName;
  nodes: number;
  entries: Entry[];
  tables: Table[];
  faults: string[];
}

export interface Report {
  machine: Machine;
  plan: Plan;
  sections: Section[];
  /** Every engine ran, and gave the right answers. */
  agreed: boolean;
}

export function runBenchmark(plan: Plan, run: JobRunner): Report {
  const sections = plan.comparisons.flatMap((name) => {
    const { world }: Comparison = COMPARISONS[name];
    const scenes = world?.scene ? [world.scene] : plan.scenes;
    const sizes = world?.nodes ? [world.nodes] : plan.nodes;
    return scenes.flatMap((scene) => sizes.map((nodes) => runSection(plan, name, scene, nodes, run)));
  });
  const packages = sections.flatMap(({ entries }) => entries.map(({ job }) => SETUPS[job.setup].package));
  const agreed = sections.every(({ faults }) => faults.length === 0);
  return { machine: readMachine(new Set(packages)), plan, sections, agreed };
}

function runSection(plan: Plan, name: ComparisonName, scene: SceneName, nodes: number, run: JobRunner): Section {
  const comparison = COMPARISONS[name];
  const { seed, sampleMs, workloads = comparison.workloads } = plan;
  const jobs = comparison
    .entrants(plan.engines, nodes)
    .map((entrant): Job => ({ scene, nodes, seed, copies: 1, workloads, sampleMs, check: true, ...entrant }));
  const { entries, faults } = runRounds(jobs, plan.rounds, run);
  faults.push(...(comparison.faults?.(entries) ?? []));
  return { comparison: name, scene, nodes, entries, tables: comparison.tables(entries), faults };
}

export function formatReport({ machine, plan, sections, agreed }: Report): string {
  const blocks = sections.flatMap(({ comparison, scene, nodes, tables, faults }) => [
    `### ${COMPARISONS[comparison].title}: ${scene}, ${nodes.toLocaleString('en-US')} nodes`,
    ...tables.map(formatTable),
    ...faults.map((fault) => `- **Fault:** ${fault}`),
  ]);
  const verdict = agreed ? 'Every answer agrees with the model.' : '**These figures are void: see the faults above.**';
  return [`${formatMachine(machine)}\nRounds: ${plan.rounds}. Seed: ${plan.seed}.`, ...blocks, verdict].join('\n\n');
}
