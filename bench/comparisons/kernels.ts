import { type Comparison, sideBySide } from './comparison.ts';

const STAGES = {
  transformMs: 'world matrices and bounds',
  indexMs: 'index',
  visibilityMs: 'visibility',
  queueMs: 'queue',
};

export const kernels: Comparison = {
  title: 'SIMD kernels against their twins',
  workloads: ['move100'],
  entrants: () => [{ setup: 'helio:simd' }, { setup: 'helio:twin' }],
  tables: (entries) =>
    sideBySide(entries).map(([workload, simd, twin]) => {
      const row = (title: string, a = Number.NaN, b = Number.NaN) => [title, a, b, b / a];
      return {
        caption: `Median of each stage of \`${workload}\`, in ms:`,
        header: ['Stage', 'SIMD', 'twin', 'twin / SIMD'],
        rows: [
          ...Object.entries(STAGES).map(([stage, title]) => row(title, simd.stages?.[stage], twin.stages?.[stage])),
          row('all, with the calls around them', simd.medianMs, twin.medianMs),
        ],
      };
    }),
};
