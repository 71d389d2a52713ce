import { GARBAGE_WORKLOADS } from '../measure/garbage.ts';
import type { Comparison } from './comparison.ts';

const SITES_SHOWN = 4;

export const garbage: Comparison = {
  title: 'Garbage of a steady frame',
  workloads: [],
  entrants: () => [
    { setup: 'helio', garbage: true },
    { setup: 'helio:bulk', garbage: true },
  ],
  tables: (entries) => [
    {
      caption: 'Bytes allocated in a frame, by the heap profiler:',
      header: ['Engine', 'Workload', 'bytes', 'Most of them in'],
      rows: entries.flatMap(({ job, best }) =>
        Object.keys(GARBAGE_WORKLOADS).map((workload) => {
          const sites = Object.entries(best.figures ?? {})
            .filter(([name, bytes]) => name.startsWith(`${workload} `) && bytes > 0)
            .sort((a, b) => b[1] - a[1]);
          const named = sites.map(([name, bytes]) => `${name.slice(workload.length + 1)} ${Math.ceil(bytes)}`);
          return [
            job.setup,
            workload,
            sites.reduce((sum, site) => sum + site[1], 0),
            named.slice(0, SITES_SHOWN).join(', '),
          ];
        }),
      ),
    },
  ],
};
