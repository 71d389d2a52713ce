import type { Entry } from '../measure/rounds.ts';
import { WORKLOAD_NAMES } from '../measure/workloads.ts';
import type { Table } from '../report/markdown.ts';
import type { Comparison } from './comparison.ts';

interface Column {
  title: string;
  /** NaN where the entry has none. */
  figure(entry: Entry): number;
}

export const FAMILIES = {
  'best of three.js, Babylon.js, PlayCanvas': /^(three|babylon|playcanvas)/,
  'best of InstancedMesh2': /^ez/,
};

function columnsOf(entries: readonly Entry[]): Column[] {
  const startUp: Column[] = [
    { title: 'import', figure: ({ best }) => best.importMs ?? Number.NaN },
    { title: 'import and build', figure: ({ best }) => (best.importMs ?? Number.NaN) + best.buildMs },
  ];
  return [
    ...(entries.some(({ best }) => best.importMs) ? startUp : []),
    { title: 'build', figure: ({ best }) => best.buildMs },
    { title: 'bytes/node', figure: ({ best }) => best.bytesPerNode },
    ...WORKLOAD_NAMES.filter((name) => entries.some(({ best }) => best.workloads[name])).map(
      (name): Column => ({ title: name, figure: ({ best }) => best.workloads[name]?.medianMs ?? Number.NaN }),
    ),
  ];
}

function times(entries: readonly Entry[], columns: readonly Column[]): Table {
  return {
    caption: 'Best median, in ms:',
    header: ['Engine', 'visible', ...columns.map(({ title }) => title)],
    rows: entries.map((entry) => [entry.job.setup, entry.best.visible, ...columns.map(({ figure }) => figure(entry))]),
  };
}

function ratios(entries: readonly Entry[], columns: readonly Column[]): Table[] {
  const find = (setup: string) => entries.find(({ job }) => job.setup === setup);
  const bulk = find('helio:bulk');
  const helio = find('helio') ?? bulk;
  const peers = entries.filter(({ job }) => !job.setup.startsWith('helio'));
  if (!helio || peers.length === 0) return [];

  const against = columns.map((column) => ({ ...column, ours: column.figure(helio) }));
  const everything = columns.find(({ title }) => title === 'move100');
  if (bulk && bulk !== helio && everything) {
    against.push({ ...everything, title: 'move100, bulk', ours: everything.figure(bulk) });
  }
  const row = (title: string, group: readonly Entry[]) => [
    title,
    ...against.map(({ figure, ours }) => {
      const theirs = group.map(figure).filter((value) => !Number.isNaN(value));
      return theirs.length > 0 ? Math.min(...theirs) / ours : undefined;
    }),
  ];
  const families = Object.entries(FAMILIES).flatMap(([title, pattern]) => {
    const group = peers.filter(({ job }) => pattern.test(job.setup));
    return group.length > 1 ? [row(title, group)] : [];
  });
  return [
    {
      caption: `As a multiple of ${helio.job.setup}; below 1, the peer wins:`,
      header: ['Engine', ...against.map(({ title }) => title)],
      rows: [...peers.map((peer) => row(peer.job.setup, [peer])), ...families],
    },
  ];
}

export const engines: Comparison = {
  title: 'Engines',
  workloads: WORKLOAD_NAMES,
  entrants: (chosen) => chosen.map((setup) => ({ setup })),
  tables(entries) {
    const columns = columnsOf(entries);
    return [times(entries, columns), ...ratios(entries, columns)];
  },
};
