import { join } from 'node:path';
import type { Job } from '../measure/job.ts';
import type { JobRunner } from '../measure/processes.ts';
import { formatTable, type Table } from '../report/markdown.ts';
import type { FlightJob, FlightResult, Memory } from './measure.ts';

export const STREAMING_WORKER = join(import.meta.dirname, 'worker.ts');

export interface StreamingSection {
  tables: Table[];
  faults: string[];
}

const MB = 1e6;

export function compareStreaming(
  plan: { flightFrames: number; flightMb: number },
  run: JobRunner<FlightResult>,
): StreamingSection {
  const flight: FlightJob = { flightFrames: plan.flightFrames, memoryBudget: plan.flightMb * MB };
  const job: Job = {
    setup: 'helio',
    scene: 'flat',
    nodes: 0,
    seed: 0,
    sampleMs: 0,
    copies: 1,
    workloads: [],
    check: true,
  };
  const { frameMs, rests, peak, unloaded, objectsLoaded, pending, faults } = run({ ...job, ...flight });
  const sorted = frameMs.toSorted((a, b) => a - b);
  const percentiles = [0.5, 0.9, 0.99, 1].map((share) => sorted[Math.ceil(share * sorted.length) - 1]);
  const row = (moment: string, { nodes, counted, retained }: Memory) => [moment, nodes, counted / MB, retained / MB];
  const tables = [
    {
      caption: "The main thread's time for streaming in a frame, in ms:",
      header: ['frames', 'objects loaded', 'tiles pending', 'median', '90%', '99%', 'worst'],
      rows: [[sorted.length, objectsLoaded, pending, ...percentiles]],
    },
    {
      caption: `Memory, with a budget of ${plan.flightMb} MB:`,
      header: ['Moment', 'nodes', 'counted MB', 'retained MB'],
      rows: [
        row('peak', peak),
        ...rests.map((rest, lap) => row(lap > 0 ? `after lap ${lap}` : 'start', rest)),
        row('all unloaded', unloaded),
      ],
    },
  ];
  return { tables, faults };
}

export function formatStreamingSection({ tables, faults }: StreamingSection): string {
  const verdict =
    faults.map((fault) => `- **Fault:** ${fault}`).join('\n') || 'Every frame showed the whole world once.';
  return ['### Streaming: a flight over 100 million objects', ...tables.map(formatTable), verdict].join('\n\n');
}
