// The shared folder defines the workloads, and holds an adapter that must keep running as it is.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Model } from '../../bench/check/model.ts';
import { runJob } from '../../bench/measure/job.ts';
import { WORKLOAD_NAMES } from '../../bench/measure/workloads.ts';
import { cameraAt, makePoses, makeRays, pick, poseAt, subtrees } from '../../bench/worlds/motion.ts';
import { makeWorld } from '../../bench/worlds/scenes.ts';

const ROOT = join(import.meta.dirname, '../..');
const SHARED = join(ROOT, '../shared/bench');
const defined = await import(join(SHARED, 'scenes.mjs'));

test.each(defined.SCENES)('%s, and all that happens in it, is as defined, to the last bit', (scene) => {
  const world = makeWorld(scene, 5000, 7);
  const theirs = defined.makeScene(scene, 5000, 7);
  for (const column of ['count', 'parent', 'position', 'quaternion', 'scale', 'mesh', 'material', 'camera']) {
    expect(world[column], column).toEqual(theirs[column]);
  }
  expect(cameraAt(world, 13)).toEqual(defined.cameraAt(theirs, 13));
  expect(makeRays(world, 64).map(({ origin, direction }) => ({ origin, dir: direction }))).toEqual(
    defined.rays(theirs, 64),
  );
  expect(pick(world, 0.01, { leaves: true, seed: 5 })).toEqual(defined.pick(theirs, 0.01, { leaves: true, seed: 5 }));

  const ours = makePoses(pick(world, 0.3));
  const expected = makePoses(defined.pick(theirs, 0.3));
  poseAt(world, 13, ours);
  defined.poseAt(theirs, expected.nodes, 13, expected.positions, expected.quaternions);
  expect(ours).toEqual(expected);
  expect(subtrees(world, ours.nodes)).toEqual(defined.subtrees(theirs, expected.nodes));
});

test.each(['helio', 'helio:bulk'])('the shared adapter gives the right answers as %s', async (setup) => {
  const job = {
    setup,
    scene: 'city',
    nodes: 5000,
    seed: 1,
    copies: 1,
    workloads: WORKLOAD_NAMES,
    sampleMs: 0,
    check: true,
  };
  const { faults, workloads } = runJob(job, await import(join(SHARED, 'engines/helio.mjs')), () => () => 0);
  expect(Object.keys(workloads)).toEqual(WORKLOAD_NAMES);
  expect(faults).toEqual([]);
});

test('the shared harness runs its adapter on the built package', () => {
  // Only from inside the package does Node find 'helio-scene' by name.
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  const copy = mkdtempSync(join(ROOT, '.cache/shared-bench-'));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  for (const file of ['run.mjs', 'scenes.mjs', 'engines/helio.mjs']) cpSync(join(SHARED, file), join(copy, file));

  const output = execFileSync(process.execPath, ['--expose-gc', join(copy, 'run.mjs'), 'helio', 'city', '2000']);
  const result = JSON.parse(output.toString());
  const world = makeWorld('city', 2000);
  const { low, high } = new Model(world).visibleCount(cameraAt(world, 0), ['alignedBox']);
  expect(result.static.check).toBeGreaterThanOrEqual(low);
  expect(result.static.check).toBeLessThanOrEqual(high);
  for (const name of WORKLOAD_NAMES) expect(result[name].samples, name).toBeGreaterThanOrEqual(5);
});
