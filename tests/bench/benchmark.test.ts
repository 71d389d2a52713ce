import { describe, expect, test } from 'vitest';
import { formatReport, runBenchmark } from '../../bench/benchmark.ts';
import * as ez from '../../bench/engines/ez.ts';
import * as helio from '../../bench/engines/helio.ts';
import * as floors from '../../bench/engines/helio-floors.ts';
import * as three from '../../bench/engines/three.ts';
import { runJob } from '../../bench/measure/job.ts';
import { drawChart } from '../../bench/report/chart.ts';

const PLAN = {
  comparisons: ['engines'],
  engines: ['helio'],
  scenes: ['city'],
  nodes: [3000],
  rounds: 1,
  seed: 1,
  sampleMs: 0,
};

/** Runs jobs in this process, with the methods that `sabotage` returns in place of the engine's own. */
const inProcess =
  (sabotage = () => ({})) =>
  (job) => {
    const adapter = job.setup === 'helio:floors' ? floors : { helio, three, ez }[job.setup.split(':')[0]];
    function build(world, variant) {
      const engine = adapter.build(world, variant);
      return { ...engine, ...sabotage(engine, job) };
    }
    return runJob(job, { build }, () => () => 0);
  };
const faultsOf = (report) => report.sections.flatMap((section) => section.faults);

test.each(['city', 'cad', 'flat', 'chains'])('helio and three.js agree with the model on %s', (scene) => {
  const engines = ['helio', 'helio:bulk', 'helio:twin', 'three', 'three:tuned'];
  const report = runBenchmark({ ...PLAN, engines, scenes: [scene] }, inProcess());
  expect(faultsOf(report)).toEqual([]);
  for (const { best } of report.sections[0].entries) {
    expect(Object.keys(best.workloads)).toEqual(['static', 'raycast', 'move1', 'move30', 'move100', 'churn1']);
    expect(best.visible).toBeGreaterThan(50);
  }
});

test('the larger world shows the same nodes, and a second view updates no more of them', () => {
  const report = runBenchmark({ ...PLAN, comparisons: ['scale', 'views', 'kernels'] }, inProcess());
  expect(faultsOf(report)).toEqual([]);
  const rows = report.sections.flatMap(({ tables }) => tables.flatMap((table) => table.rows));
  expect(rows).toContainEqual(['move100', 'transformsUpdated', 2999, 2999, 1]);
  // A stage that the scene no longer reports would be a blank in its row.
  expect(rows.filter((row) => !Number.isFinite(row.at(-2)))).toEqual([]);
});

test.each(['unique', 'deep', 'swarm', 'four-views', 'earth', 'small'])('all agree on the hard case %s', (name) => {
  const engines = ['helio', 'three:tuned', 'ez:linear'];
  const report = runBenchmark(
    { ...PLAN, comparisons: [name], engines, nodes: [name === 'deep' ? 5000 : 1000] },
    inProcess(),
  );
  expect(faultsOf(report)).toEqual([]);
  expect(report.sections[0].entries.length).toBeGreaterThan(1);
  for (const { best } of report.sections[0].entries) expect(best.visible).toBeGreaterThan(20);
});

test('floors, growth and aging give a figure in every cell', () => {
  const report = runBenchmark({ ...PLAN, comparisons: ['floors', 'growth', 'aged'], nodes: [500] }, inProcess());
  expect(faultsOf(report)).toEqual([]);
  const rows = report.sections.flatMap(({ tables }) => tables.flatMap((table) => table.rows));
  expect(rows.flat().filter((cell) => typeof cell !== 'string' && !Number.isFinite(cell))).toEqual([]);
  // For each of 499 nodes: its row, its parent's, ten doubles and two flags in, and twelve doubles out.
  expect(rows.map((row) => row.slice(0, 2))).toContainEqual(['worldMatrices', (499 * 186) / 1000]);
});

test('the chart shows the best of each family, a loss too, and no void figure', () => {
  const times = { helio: 2, three: 90, 'three:tuned': 50, 'ez:linear': 1 };
  const report = runBenchmark({ ...PLAN, engines: Object.keys(times) }, ({ setup, workloads }) => ({
    buildMs: times[setup],
    workloads: Object.fromEntries(workloads.map((name) => [name, { medianMs: times[setup] }])),
    faults: [],
  }));
  const chart = drawChart(JSON.parse(JSON.stringify(report)));
  expect([chart.match(/>25×</g).length, chart.match(/>0\.5×</g).length]).toEqual([6, 6]);
  expect(() => drawChart({ ...report, agreed: false })).toThrow('void');
});

describe('the check catches an engine that', () => {
  test.each([
    [
      'drops one visible node',
      (engine) => ({ frame: (camera) => engine.frame(camera) - 1 }),
      /build: the visible count/,
    ],
    ['keeps one too many', (engine) => ({ frame: (camera) => engine.frame(camera) + 1 }), /static: the visible count/],
    ['ignores moves', () => ({ move() {} }), /move100: the visible count/],
    ['is a centimetre off with a ray', (engine) => ({ raycast: (...ray) => engine.raycast(...ray) + 0.01 }), /ray 0/],
    ['misses with a ray', () => ({ raycast: () => Infinity }), /raycast: the distance of ray 7 is Infinity/],
    ['throws', (engine) => ({ replace: () => engine.replace(null) }), /^helio, city, 3000 nodes: .*not iterable/],
  ])('%s', (_, sabotage, fault) => {
    const report = runBenchmark(PLAN, inProcess(sabotage));
    expect(report.agreed).toBe(false);
    expect(faultsOf(report)).toContainEqual(expect.stringMatching(fault));
    expect(formatReport(report)).toContain('These figures are void');
  });

  test('looks the same way in all four views', () => {
    const sabotage = (engine) => {
      const cameras = [];
      return { frame: (camera, view) => engine.frame(Object.assign(cameras, { [view]: camera })[0], view) };
    };
    const report = runBenchmark({ ...PLAN, comparisons: ['four-views'] }, inProcess(sabotage));
    expect(faultsOf(report)).toContainEqual(expect.stringMatching(/static: the visible count/));
  });

  test('rounds its camera to floats on the Earth', () => {
    const sabotage = (engine) => ({
      raycast: (origin, direction) => engine.raycast(origin.map(Math.fround), direction),
    });
    const report = runBenchmark({ ...PLAN, comparisons: ['earth'] }, inProcess(sabotage));
    expect(faultsOf(report)).toContainEqual(expect.stringMatching(/the distance of ray/));
  });

  test('sees more in the larger world', () => {
    const sabotage = (engine, job) => ({ frame: (camera) => engine.frame(camera) + job.copies - 1 });
    const report = runBenchmark({ ...PLAN, comparisons: ['scale'] }, inProcess(sabotage));
    expect(faultsOf(report)).toContainEqual(expect.stringMatching(/^move1: \d+ are visible in the larger world/));
  });

  test('updates once for each view', () => {
    const sabotage = (_, job) => ({ stages: () => ({ transformsUpdated: job.setup === 'helio:two-views' ? 2 : 1 }) });
    const report = runBenchmark({ ...PLAN, comparisons: ['views'], workloads: ['move1'] }, inProcess(sabotage));
    expect(faultsOf(report)).toEqual(['move1: transformsUpdated is 2 with two views, but 1 with one']);
  });
});

test('engines take turns, and the ratio is that of their best medians', () => {
  const medians = { helio: [4, 2, 3], three: [30, 90, 50] };
  const order = [];
  const report = runBenchmark({ ...PLAN, engines: ['helio', 'three'], rounds: 3 }, ({ setup }) => {
    order.push(setup);
    const medianMs = medians[setup].shift();
    return { buildMs: 10 * medianMs, bytesPerNode: 100, visible: 7, workloads: { static: { medianMs } }, faults: [] };
  });
  expect(order).toEqual(['helio', 'three', 'helio', 'three', 'helio', 'three']);
  expect(formatReport(report)).toContain(
    [
      '| Engine | build | bytes/node | static |',
      '| ------ | ----: | ---------: | -----: |',
      '| three  |    15 |          1 |     15 |',
    ].join('\n'),
  );
});
