import { type Comparison, sideBySide } from './comparison.ts';

const COPIES = 10;

export const scale: Comparison = {
  title: 'A world ten times larger, with the same visible set',
  workloads: ['static', 'move1'],
  entrants: () => [{ setup: 'helio' }, { setup: 'helio', copies: COPIES }],
  tables: (entries) => [
    {
      caption: 'Best median, in ms; the same nodes move in both worlds:',
      header: ['Workload', 'visible', 'the world', `${COPIES} times the world`, 'ratio'],
      rows: sideBySide(entries).map(([workload, small, large]) => [
        workload,
        small.visible,
        small.medianMs,
        large.medianMs,
        large.medianMs / small.medianMs,
      ]),
    },
  ],
  faults(entries) {
    // A workload that moves nodes leaves them wherever its time ran out, so later ones start from different worlds.
    const all = sideBySide(entries);
    const firstEdit = all.findIndex(([workload]) => workload !== 'static' && workload !== 'raycast');
    return all
      .slice(0, firstEdit < 0 ? undefined : firstEdit + 1)
      .filter(([, small, large]) => small.visible !== large.visible)
      .map(
        ([workload, small, large]) =>
          `${workload}: ${large.visible} are visible in the larger world, not ${small.visible}`,
      );
  },
};
