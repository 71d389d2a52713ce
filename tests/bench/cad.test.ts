import { expect, test } from 'vitest';
import { compareCad, formatCadSection } from '../../bench/cad/comparison.ts';
import * as helio from '../../bench/cad/helio.ts';
import { measureCad } from '../../bench/cad/measure.ts';
import * as three from '../../bench/cad/three.ts';

const JOB = { nodes: 1003, seed: 1, sampleMs: 0, check: true };

test.each([
  ['helio', helio],
  ['three:tuned', three],
  ['three:bvh', three],
  ['three:batched', three],
])('%s draws and picks what the model says', async (setup, { build }) => {
  const { ms, faults } = await measureCad({ ...JOB, setup }, build);
  expect([Object.keys(ms).length, faults]).toEqual([5, []]);
});

test.each([
  ['show all: other parts are drawn', () => ({ showAll() {} })],
  ['isolate 10: other parts are drawn', ({ isolate }) => ({ isolate: (node) => isolate(node + 1) })],
  [
    'pick: another part or distance was found',
    ({ pick }) => ({ pick: (...ray) => ({ ...pick(...ray), distance: 1 }) }),
  ],
])('the check tells that: %s', async (fault, spoil) => {
  const build = async (assembly) => {
    const viewer = await helio.build(assembly);
    return { ...viewer, ...spoil(viewer) };
  };
  expect((await measureCad({ ...JOB, setup: 'helio' }, build)).faults).toContain(fault);
});

test('the ratios are between the best rounds', () => {
  const times = [4, 90, 2, 100];
  const plan = { parts: 100, cadEngines: ['helio', 'three:tuned'], rounds: 2 };
  const section = compareCad(plan, () => ({ ms: { pick: times.shift() }, faults: [] }));
  expect(formatCadSection(section)).toMatch(/multiple of helio:[^#]*three:tuned \| +45 \|/);
});
