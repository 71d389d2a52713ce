import type { Comparison } from './comparison.ts';

export const load: Comparison = {
  title: 'From the bytes of a .glb to the first draw list',
  workloads: [],
  entrants: () => [{ setup: 'helio:glb' }, { setup: 'three:glb' }],
  tables: (entries) => [
    {
      caption: 'Best cold load, in ms:',
      header: ['Engine', 'visible', 'bytes/node', 'load', 'as a multiple of helio'],
      rows: entries.map(({ job, best }) => [
        job.setup,
        best.visible,
        best.bytesPerNode,
        best.buildMs,
        entries[0].job.setup === 'helio:glb' ? best.buildMs / entries[0].best.buildMs : undefined,
      ]),
    },
  ],
};
