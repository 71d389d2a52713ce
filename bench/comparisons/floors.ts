import { KERNEL_BYTES } from '../measure/kernel-bytes.ts';
import type { Comparison } from './comparison.ts';

/** A copy of fewer is over too soon for the clock. */
const MIN_BYTES = 8192;

export const floors: Comparison = {
  title: 'Each kernel against a copy of its bytes',
  workloads: ['static', 'move1', 'move100', 'churn1'],
  entrants: () => [{ setup: 'helio:floors' }],
  tables: (entries) =>
    entries.flatMap(({ best }) =>
      Object.entries(best.workloads).map(([workload, { stages = {} }]) => ({
        caption: `Medians for a frame of \`${workload}\`:`,
        header: ['Kernel', 'kB read and written', 'µs', 'floor, µs', 'times the floor'],
        rows: Object.keys(KERNEL_BYTES).flatMap((kernel) => {
          const [bytes, ms, floor] = ['bytes', 'ms', 'floor'].map((figure) => stages[`${kernel} ${figure}`]);
          return bytes >= MIN_BYTES ? [[kernel, bytes / 1000, ms * 1000, floor * 1000, ms / floor]] : [];
        }),
      })),
    ),
};
