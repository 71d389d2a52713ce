import type { SetupName } from '../engines/setups.ts';
import type { Job } from '../measure/job.ts';
import type { Entry } from '../measure/rounds.ts';
import type { Measurement, WorkloadName } from '../measure/workloads.ts';
import type { Table } from '../report/markdown.ts';

/** One question that the benchmark answers. */
export interface Comparison {
  title: string;
  /** What it needs of the world, whatever the command line says. */
  world?: Partial<Pick<Job, 'scene' | 'nodes'>>;
  /** Unless the command line names others. */
  workloads: readonly WorkloadName[];
  /** Who takes turns. `chosen` holds the set-ups from the command line, and `nodes` its size. */
  entrants(chosen: readonly SetupName[], nodes: number): (Pick<Job, 'setup'> & Partial<Job>)[];
  /** `entries` are in the order of `entrants`. */
  tables(entries: readonly Entry[]): Table[];
  /** What makes the comparison void, beyond a wrong answer from one engine. */
  faults?(entries: readonly Entry[]): string[];
}

/** The workloads that both of two entries ran, each with their two measurements. */
export function sideBySide([first, second]: readonly Entry[]): [WorkloadName, Measurement, Measurement][] {
  return (first?.job.workloads ?? []).flatMap((name) => {
    const a = first.best.workloads[name];
    const b = second?.best.workloads[name];
    return a && b ? [[name, a, b]] : [];
  });
}
