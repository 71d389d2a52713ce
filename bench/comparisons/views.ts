import { type Comparison, sideBySide } from './comparison.ts';

const COUNTS = ['transformsUpdated', 'boundsUpdated'];

export const views: Comparison = {
  title: 'The update with one view and with two',
  workloads: ['move1', 'move100'],
  entrants: () => [{ setup: 'helio:simd' }, { setup: 'helio:two-views' }],
  tables: (entries) => [
    {
      caption: 'Median of `scene.update()`:',
      header: ['Workload', 'Figure', 'one view', 'two views', 'ratio'],
      rows: sideBySide(entries).flatMap(([workload, one, two]) =>
        ['updateMs', ...COUNTS].map((figure) => {
          const [a = Number.NaN, b = Number.NaN] = [one.stages?.[figure], two.stages?.[figure]];
          return [workload, figure, a, b, b / a];
        }),
      ),
    },
  ],
  faults: (entries) =>
    sideBySide(entries).flatMap(([workload, one, two]) =>
      COUNTS.filter((count) => one.stages?.[count] !== two.stages?.[count]).map(
        (count) =>
          `${workload}: ${count} is ${two.stages?.[count]} with two views, but ${one.stages?.[count]} with one`,
      ),
    ),
};
