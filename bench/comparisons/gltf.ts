import type { Comparison } from './comparison.ts';

export const gltf: Comparison = {
  title: 'From the bytes of a .glb to the first draw list',
  workloads: [],
  entrants: () => [
    { setup: 'helio', fromGlb: true },
    { setup: 'three', fromGlb: true },
  ],
  tables: (entries) => [
    {
      caption: 'Best cold load, in ms:',
      header: ['Engine', 'visible', 'load', 'as a multiple of helio'],
      rows: entries.map(({ job, best }) => [
        job.setup,
        best.visible,
        best.buildMs,
        entries[0].job.setup === 'helio' ? best.buildMs / entries[0].best.buildMs : undefined,
      ]),
    },
  ],
};
