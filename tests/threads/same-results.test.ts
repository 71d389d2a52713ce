import fc from 'fast-check';
import { Scene } from 'helio-scene';
import { trimMemory } from 'helio-scene/edit';
import { startThreads } from 'helio-scene/threads';
import { expect, test } from 'vitest';
import { buildIn } from '../../bench/engines/helio.ts';
import { cameraAt, makePoses, pick, poseAt } from '../../bench/worlds/motion.ts';
import { makeWorld } from '../../bench/worlds/scenes.ts';
import { SIMD_BINARY } from '../../src/kernels/binary.generated.ts';
import { bytesFromText } from '../../src/kernels/simd-text.ts';
import { THREADS_BINARY } from '../../src/kernels/threads/binary.generated.ts';
import { TUNING } from '../../src/threads/tuning.ts';
import { Model } from '../support/model.ts';
import { applyEdit, EDIT_NAMES } from '../support/model-edits.ts';
import { checkGraph } from '../support/model-graph-checks.ts';
import { Random } from '../support/model-math.ts';
import { validateUpdated } from '../support/model-validators.ts';
import { Watcher } from '../support/model-view-checks.ts';
import { differences, giveWorkersAHeadStart, shuffleTasks, splitEverything, useWorker } from '../support/threads.ts';

const options = useWorker();

/** For a longer or another search: `HELIO_RUNS=500 HELIO_SEED=2 npx vitest run same-results`. */
const numRuns = Number(process.env.HELIO_RUNS ?? 4);
const seed = Number(process.env.HELIO_SEED ?? 1);

const names = fc.constantFrom(...EDIT_NAMES, ...Array(8).fill('frame'), 'moveRoots', 'moveRoots', 'trim');
const steps = fc.array(fc.tuple(names, fc.noShrink(fc.noBias(fc.nat()))), { minLength: 30, maxLength: 90 });
/** Some 600 nodes, and so several tasks, with ancestors in each other's rows. */
const OPENING = Array.from({ length: 24 }, (_, i) => (i % 3 === 2 ? 'createChain' : 'createMany'));

/** Returns what a user could see of a frame. */
function step({ model, watcher }, name, random) {
  const { scene } = model;
  if (name === 'trim') trimMemory(scene);
  else if (name === 'moveRoots') for (const root of model.top.children) moveBy(model, root, random);
  else if (name !== 'frame') applyEdit(model, name, random);
  if (name !== 'frame') return null;
  const { transformsUpdated, boundsUpdated, staticChangeCount } = scene.update();
  model.evaluate();
  watcher.aim(random, [0, 0, 0]);
  return [transformsUpdated, boundsUpdated, staticChangeCount, watcher.check([])];
}

function moveBy(model, node, random) {
  model.pose(node, { position: random.vector(model.reach) });
  model.scene.setPosition(node.handle, node.position);
}

test.each([
  ['on workers', giveWorkersAHeadStart, true],
  ['in any order', () => shuffleTasks(new Random(seed), options.workers), false],
])('through random edits, tasks that run %s leave what one thread does, to the bit', async (_, arrange, onWorkers) => {
  splitEverything();
  arrange();
  const totals = { taskCount: 0, workerTaskCount: 0 };
  const property = fc.asyncProperty(steps, fc.noShrink(fc.nat()), async (script, opening) => {
    const [alone, shared] = [0, 1]
      .map(() => new Model('simd'))
      .map((model) => ({ model, watcher: new Watcher(model) }));
    const threads = await startThreads(shared.model.scene, options);
    for (const [name, stepSeed] of [...OPENING.map((name, i) => [name, opening + i]), ...script, ['frame', 1]]) {
      expect(step(shared, name, new Random(stepSeed))).toEqual(step(alone, name, new Random(stepSeed)));
      if (name === 'frame') expect(differences(shared.model.scene, alone.model.scene)).toEqual([]);
    }
    validateUpdated(shared.model.scene);
    checkGraph(shared.model, []);
    expect([threads.fallback, threads.stats.stallCount]).toEqual([null, 0]);
    totals.taskCount += threads.stats.taskCount;
    totals.workerTaskCount += threads.stats.workerTaskCount;
    for (const { model } of [alone, shared]) model.scene.dispose();
  });
  await fc.assert(property, { numRuns, seed, includeErrorInReport: true });
  expect((onWorkers ? totals.workerTaskCount : totals.taskCount) / numRuns).toBeGreaterThan(50);
});

test.each(['city', 'flat', 'chains'])('a large %s is split, and a small change to it is not', async (name) => {
  giveWorkersAHeadStart();
  // A smaller scene than the usual thresholds ask for, with subtrees of the usual size.
  Object.assign(TUNING, { leastSubtrees: 16, leastEntries: 16_384 });
  const world = makeWorld(name, 90_000);
  const [alone, shared] = [new Scene(), new Scene()].map((scene) => {
    const view = scene.createView();
    return { scene, view, ...buildIn(scene, view, world, 'bulk') };
  });
  const { stats } = await startThreads(shared.scene, options);
  /** Returns how many tasks workers did in the update, and in the cull. */
  function frame(number, share, camera) {
    const poses = makePoses(pick(world, share, { leaves: share < 0.1 }));
    poseAt(world, number, poses);
    const before = stats.workerTaskCount;
    for (const { engine, scene } of [alone, shared]) {
      engine.willMove(poses.nodes);
      engine.move(poses.nodes, poses.positions, poses.quaternions);
      scene.update();
    }
    const updated = stats.workerTaskCount;
    const [expected, seen] = [alone, shared].map(({ view }) => {
      view.setCamera({ ...world.camera, ...cameraAt(world, number), ...camera });
      view.cull();
      return [view.visibleNodes().join(), view.stats.boxesTested];
    });
    expect(seen[0] === expected[0] && seen[1] === expected[1]).toBe(true);
    expect(differences(shared.scene, alone.scene)).toEqual([]);
    return [updated > before, stats.workerTaskCount > updated];
  }
  const fromAfar = { position: [0, 40, 3000], quaternion: [0, 0, 0, 1], far: 1e4 };
  expect(frame(0, 1, fromAfar)).toEqual([true, true]);
  for (const [i, share] of [1, 0.3].entries()) expect(frame(i + 1, share, {})[0]).toBe(true);
  expect(frame(3, 0.01, { far: 20 })).toEqual([false, false]);
  for (const { scene } of [alone, shared]) scene.dispose();
});

test('a chain through all the rows is right when its tasks run in any order', async () => {
  splitEverything();
  shuffleTasks(new Random(3), options.workers);
  const scene = new Scene();
  await startThreads(scene, options);
  const nodes = [scene.createNode()];
  while (nodes.length < 6000) nodes.push(scene.createNode({ parent: nodes.at(-1), position: [1, 0, 0] }));
  for (const start of [5, 70]) {
    scene.setPosition(nodes[0], [start, 0, 0]);
    scene.update();
    expect(nodes.filter((node, i) => scene.getWorldPosition(node)[0] !== start + i)).toEqual([]);
  }
  scene.dispose();
});

test("the constants of the threads' kernels lie apart from the core's, in the bytes that a heap reserves", () => {
  const [core, threads] = [SIMD_BINARY, THREADS_BINARY].map((binary) => {
    const memory = new WebAssembly.Memory({ initial: 1 });
    const bytes = new Uint8Array(memory.buffer).fill(0x55);
    new WebAssembly.Instance(new WebAssembly.Module(bytesFromText(binary)), { env: { memory } });
    return { first: bytes.findIndex((byte) => byte !== 0x55), last: bytes.findLastIndex((byte) => byte !== 0x55) };
  });
  expect(core.last).toBeLessThan(threads.first);
  expect(threads.last).toBeLessThan(1024);
});
