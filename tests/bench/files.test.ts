import { expect, test } from 'vitest';
import * as helio from '../../bench/engines/helio.ts';
import * as three from '../../bench/engines/three.ts';
import { compareFiles, formatFilesSection } from '../../bench/files/comparison.ts';
import { measureFiles } from '../../bench/files/measure.ts';

const JOB = { scene: 'city', nodes: 1000, seed: 1, sampleMs: 0, check: true };

test.each([
  ['helio', helio],
  ['helio:text', helio],
  ['three', three],
])('%s loads the world that it saved', async (setup, adapter) => {
  expect(await measureFiles({ ...JOB, setup }, adapter)).toMatchObject({ faults: [] });
});

test.each([
  ['is misplaced', (engine) => engine.move(Int32Array.of(5), Float64Array.of(0, 9, 0), Float32Array.of(0, 0, 0, 1))],
  ['nodes were loaded', null],
])('the check tells that: %s', async (fault, edit) => {
  function build(world) {
    const engine = helio.build(edit ? world : { ...world, count: world.count - 1 });
    engine.willMove(Int32Array.of(5));
    edit?.(engine);
    return engine;
  }
  const { faults } = await measureFiles({ ...JOB, setup: 'helio' }, { build });
  expect(faults).toEqual([expect.stringContaining(fault)]);
});

test('the ratios are for each node, between the best rounds', () => {
  let round = 0;
  const [section] = compareFiles({ scenes: ['city'], nodes: [100], rounds: 2 }, ({ setup, nodes }) => {
    const ms = (setup === 'three' ? 40 : nodes > 100 ? 24 : 2) * (round++ < 4 ? 1 : 3);
    return { saveMs: ms, loadMs: ms, firstSaveMs: ms, firstLoadMs: ms, bytes: nodes * 50, faults: [] };
  });
  expect(formatFilesSection(section)).toMatch(/\| three +\| +20 \|.*\n\| helio, 10 times the nodes \| +1.2 \|/);
});
