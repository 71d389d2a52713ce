import type { Entry } from '../measure/rounds.ts';
import type { Comparison } from './comparison.ts';

/** In ns a node. */
function costsOf({ job, best }: Entry): number[] {
  const { medianMs = Number.NaN, stages } = best.workloads.move100 ?? {};
  return [best.buildMs, stages?.updateMs ?? Number.NaN, medianMs].map((ms) => (ms * 1e6) / job.nodes);
}

export const growth: Comparison = {
  title: 'Worlds 10 and 40 times as large',
  workloads: ['move100'],
  entrants: (_, nodes) => [
    { setup: 'helio:simd' },
    { setup: 'helio:simd', nodes: nodes * 10 },
    { setup: 'helio:simd', nodes: nodes * 40, once: true },
  ],
  tables: (entries) => [
    {
      caption:
        'In ns a node, and as a multiple of the first row. The update is `scene.update()` after every node moved:',
      header: ['Nodes', 'bytes/node', 'build', 'times', 'update', 'times', 'whole frame', 'times'],
      rows: entries.map((entry) => [
        entry.job.nodes,
        entry.best.bytesPerNode,
        ...costsOf(entry).flatMap((cost, i) => [cost, cost / costsOf(entries[0])[i]]),
      ]),
    },
  ],
};
