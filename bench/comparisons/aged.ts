import type { SetupName } from '../engines/setups.ts';
import { type Comparison, sideBySide } from './comparison.ts';

const FRAMES = 1000;
const SETUPS: SetupName[] = ['helio', 'three:tuned', 'ez:linear'];

export const aged: Comparison = {
  title: 'After 1,000 frames of 1% churn',
  workloads: ['static', 'move1', 'churn1'],
  entrants: (chosen) =>
    SETUPS.filter((setup) => chosen.includes(setup)).flatMap((setup) => {
      const once = setup !== 'helio';
      return [
        { setup, once, agedBy: 0 },
        { setup, once, agedBy: FRAMES },
      ];
    }),
  tables: (entries) => [
    {
      caption: 'Best median, in ms:',
      header: ['Engine', 'Workload', 'fresh', 'aged', 'aged / fresh'],
      rows: SETUPS.flatMap((setup) =>
        sideBySide(entries.filter(({ job }) => job.setup === setup)).map(([workload, fresh, old]) => [
          setup,
          workload,
          fresh.medianMs,
          old.medianMs,
          old.medianMs / fresh.medianMs,
        ]),
      ),
    },
    {
      caption: 'The frames of churn themselves, in ms; each figure is the lowest of any round:',
      header: ['Engine', 'median', '99th percentile', '99th / median'],
      rows: entries.flatMap(({ job, best: { figures } }) =>
        figures ? [[job.setup, figures.medianMs, figures.slowMs, figures.slowOverMedian]] : [],
      ),
    },
  ],
};
