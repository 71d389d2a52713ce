import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Model } from '../support/model.ts';
import { applyEdit, EDIT_NAMES } from '../support/model-edits.ts';
import { checkGraph, checkUpdate } from '../support/model-graph-checks.ts';
import { Random } from '../support/model-math.ts';
import { checkQueries } from '../support/model-query-checks.ts';
import { validateEdited, validateUpdated } from '../support/model-validators.ts';
import { Watcher } from '../support/model-view-checks.ts';

/** For a longer or another search: `HELIO_RUNS=5000 HELIO_SEED=2 npx vitest run random-edits`. */
const numRuns = Number(process.env.HELIO_RUNS ?? 120);
const seed = Number(process.env.HELIO_SEED ?? 1);

const CHECKS = ['readAll', 'update', 'cull', 'cull', 'query'];
const steps = fc.array(fc.tuple(fc.constantFrom(...EDIT_NAMES, ...CHECKS), fc.noShrink(fc.noBias(fc.nat()))), {
  maxLength: 90,
  size: 'max',
});

/** Returns every result that a user could see, bit for bit. */
function play(kernels, script, met) {
  const model = new Model(kernels);
  const watchers = [new Watcher(model), new Watcher(model)];
  for (const watcher of watchers) watcher.met = met;
  const results = [];
  for (const [name, stepSeed] of [...script, ['cull', 1], ['readAll', 2]]) {
    const random = new Random(stepSeed);
    if (!CHECKS.includes(name)) {
      applyEdit(model, name, random);
      validateEdited(model.scene);
      continue;
    }
    model.evaluate();
    const sample = model.nodes.filter(() => random.chance(25 / model.nodes.length));
    if (name === 'readAll') {
      results.push(checkGraph(model, sample));
      continue;
    }
    if (name === 'update') checkUpdate(model);
    if (name === 'query') for (let i = 0; i < 3; i++) checkQueries(model, random, met);
    if (name === 'cull') {
      const watcher = random.pick(watchers);
      watcher.aim(random, [0, 0, 0]);
      results.push(watcher.check(sample));
    }
    model.scene.update();
    model.written.clear();
    validateUpdated(model.scene);
  }
  model.scene.dispose();
  return results;
}

test('through random edits, a scene agrees with a plain recursive model, and SIMD with the twins to the bit', () => {
  const met = new Map();
  fc.assert(
    fc.property(steps, (script) => {
      expect(play('simd', script, met)).toEqual(play('twin', script, met));
    }),
    { numRuns, seed, includeErrorInReport: true },
  );
  const reasons = [
    ...['no-mesh', 'zero-scale', 'ancestor-zero-scale', 'resource-pending', 'resource-failed', 'empty-mesh'],
    ...['chunk-detached', 'hidden', 'ancestor-hidden', 'layer-mismatch', 'chunk-outside-frustum', 'outside-frustum'],
    ...['disabled', 'ancestor-disabled', 'too-small', 'replaced-by-proxy', 'lod-empty', 'drawn'],
  ];
  expect(
    [...reasons, 'proxy', 'light', 'caster', 'ray', 'overlap', 'nearest'].filter((each) => !(met.get(each) > 0)),
  ).toEqual([]);
}, 600_000);
