import { Scene } from 'helio-scene';
import { animationsOf } from 'helio-scene/animation';
import { trimMemory } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { startThreads } from 'helio-scene/threads';
import { toThree } from 'helio-scene/three';
import { PerspectiveCamera } from 'three';
import { expect, test, vi } from 'vitest';
import { CULL_SUBTREE, FIT_LEAVES, JOIN_FOUND, UPDATE_ROWS } from '../../src/kernels/threads/layout.ts';
import { TUNING } from '../../src/threads/tuning.ts';
import { ramp, skinnedCube } from '../support/characters.ts';
import { cubeScene, squareView } from '../support/cube-scene.ts';
import { describeScene } from '../support/describe-scene.ts';
import { useRenderer } from '../support/gpu.ts';
import { buildTown, countDifferences, PATHS } from '../support/gpu-town.ts';
import { differences, giveWorkersAHeadStart, splitEverything, useWorker } from '../support/threads.ts';
import { PaperRenderer } from '../three/paper-renderer.ts';

const options = useWorker();
const gpu = useRenderer();
const isShared = (scene) => scene.stages.graph.machine.heap.u8.buffer instanceof SharedArrayBuffer;
const asUrl = (program) => `data:text/javascript,${encodeURIComponent(program)}`;
const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 5 });

/** Two equal grids of cubes. `frame` moves both, and expects the same of them. */
function pair() {
  const [alone, shared] = [0, 1].map(() => {
    const { scene, mesh } = cubeScene('simd');
    const root = scene.createNode();
    const grow = (count, parent = root) => {
      for (let i = 0; i < count; i++) scene.createNode({ parent, mesh, position: [i % 40, (i / 40) % 40, -30] });
    };
    grow(1000);
    return { scene, root, grow, view: squareView(scene) };
  });
  let x = 0;
  function frame() {
    x -= 0.5;
    const [expected, seen] = [alone, shared].map(({ scene, root, view }) => {
      scene.setPosition(root, [x, 0, 0]);
      const { transformsUpdated, boundsUpdated } = scene.update();
      view.cull();
      return [transformsUpdated, boundsUpdated, view.stats.boxesTested, view.visibleNodes().join()];
    });
    expect(seen).toEqual(expected);
    expect(differences(shared.scene, alone.scene)).toEqual([]);
  }
  frame();
  return { scene: shared.scene, both: [alone, shared], frame };
}

/** The real worker, which runs `mishap` before each task of one kind. */
const failingWorker = (kind, mishap) =>
  asUrl(`
    const { Instance } = WebAssembly;
    WebAssembly.Instance = function (module, imports) {
      const { runTask } = new Instance(module, imports).exports;
      const words = () => new Int32Array(imports.env.memory.buffer);
      this.exports = { runTask(job, task, thread) { if (words()[job >> 2] === ${kind}) { ${mishap} } runTask(job, task, thread); } };
    };
    await import('${options.workerUrl}');`);

test('the workers follow a scene as it grows and is trimmed', async () => {
  splitEverything();
  giveWorkersAHeadStart();
  const { scene, both, frame } = pair();
  const threads = await startThreads(scene, options);
  const sizes = [scene.byteLength];
  const workersHelp = () => {
    const before = threads.stats.workerTaskCount;
    frame();
    sizes.push(scene.byteLength);
    return threads.stats.workerTaskCount > before;
  };
  const crowds = both.map(({ scene, grow }) => {
    const crowd = scene.createNode();
    grow(15_000, crowd);
    return crowd;
  });
  expect(workersHelp()).toBe(true);
  for (const [i, { scene }] of both.entries()) {
    scene.destroyNode(crowds[i]);
    trimMemory(scene);
  }
  frame();
  await until(() => threads.workerCount === 2);
  expect([workersHelp(), isShared(scene), threads.fallback]).toEqual([true, true, null]);
  expect(Math.max(sizes[0], sizes[2]) * 3).toBeLessThan(sizes[1]);
  scene.dispose();
  expect([threads.workerCount, threads.fallback.reason]).toEqual([0, 'disposed']);
});

test('later threads replace earlier ones, and disposing of them leaves a plain scene', async () => {
  splitEverything();
  const { scene, frame } = pair();
  const bytes = scene.byteLength;
  const [first, second] = await Promise.all([startThreads(scene, options), startThreads(scene, options)]);
  first.dispose();
  frame();
  expect([first.fallback.reason, first.stats.taskCount, second.workerCount]).toEqual(['disposed', 0, 2]);
  second.dispose();
  const { taskCount: tasks } = second.stats;
  frame();
  expect([isShared(scene), second.workerCount, second.stats.taskCount]).toEqual([false, 0, tasks]);
  expect(scene.byteLength).toBeLessThanOrEqual(bytes * 1.2);
});

test('a skin is animated and saved on a shared heap, and after it', async () => {
  splitEverything();
  const scene = new Scene();
  const { joint, cube } = skinnedCube(scene);
  const clip = ramp(scene, 'position', [0, 0, 0], [8, 0, 0]);
  animationsOf(scene).set(joint, { clips: [clip] });
  animationsOf(scene).play(joint, clip);
  scene.update(0.25);
  const threads = await startThreads(scene, options);
  scene.update(0.25);
  expect(scene.getWorldBounds(cube).max[0]).toBeCloseTo(4.5, 4);
  for (const encoding of ['binary', 'text']) {
    expect(describeScene(await loadScene(await saveScene(scene, { encoding })))).toEqual(describeScene(scene));
  }
  threads.dispose();
  scene.update(0.25);
  expect(scene.getWorldBounds(cube).max[0]).toBeCloseTo(6.5, 4);
});

test('the renderer draws the same from a shared heap, on either path', async () => {
  splitEverything();
  const [alone, shared] = [0, 1].map(() => buildTown({ side: 3 }));
  await startThreads(shared.scene, options);
  for (const path of PATHS.slice(0, 2)) {
    const draw = ({ scene, root }) => {
      scene.setPosition(root, [PATHS.indexOf(path), 0, 0]);
      return gpu.renderer.renderToImage(squareView(scene, { position: [0, 6, 30] }), {
        width: 64,
        height: 48,
        ...path,
      });
    };
    const expected = await draw(alone);
    expect(new Set(new Uint32Array(expected.pixels.buffer)).size).toBeGreaterThan(10);
    expect(countDifferences(await draw(shared), expected)).toBe(0);
  }
  shared.scene.dispose();
});

test('three.js is given the same copies before, with and after threads', async () => {
  splitEverything();
  const { scene, both, frame } = pair();
  const camera = new PerspectiveCamera();
  const bridges = both.map(({ scene }) => [new PaperRenderer(), toThree(scene)]);
  function compare() {
    frame();
    const [expected, drawn] = bridges.map(([renderer, object]) =>
      renderer.render(object, camera).map(({ matrix }) => matrix.elements.join()),
    );
    expect(expected.length).toBeGreaterThan(100);
    expect(drawn).toEqual(expected);
  }
  compare();
  const threads = await startThreads(scene, options);
  compare();
  threads.dispose();
  compare();
});

test.each([
  ['dies in an update', UPDATE_ROWS, 'process.exit(1)'],
  ['throws in a refit', FIT_LEAVES, 'throw new Error("no")'],
  ['hangs in a cull', CULL_SUBTREE, 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)'],
  ['dies as the results are joined', JOIN_FOUND, 'process.exit(1)'],
])('a worker that %s is left behind with the old memory, and at the third time for good', async (_, kind, mishap) => {
  splitEverything();
  giveWorkersAHeadStart();
  TUNING.patienceMs = 60;
  const { scene, frame } = pair();
  const threads = await startThreads(scene, { workers: 1, workerUrl: failingWorker(kind, mishap) });
  while (!threads.fallback) {
    const [{ u8 }, { stallCount: stalls }] = [scene.stages.graph.machine.heap, threads.stats];
    frame();
    expect(threads.stats.stallCount).toBeGreaterThan(stalls);
    // As a worker might that was only slow.
    u8.fill(0xff);
    await until(() => threads.workerCount === 1 || threads.fallback);
  }
  frame();
  expect(threads.fallback).toEqual({ reason: 'worker-failed', message: expect.stringContaining('stalled 3 times') });
  expect(isShared(scene)).toBe(false);
});

test.each([
  ['is not there', 'absent.js', /Cannot find module/],
  ['has no URL', 'http://', /Invalid URL/],
  ['throws', asUrl('throw new Error("broken")'), /broken/],
  ['ends', asUrl('process.exit(3)'), /code 3/],
  ['never answers', asUrl('setInterval(() => {}, 1000)'), /had not started/],
])('with a worker that %s, the scene stays on one thread and is told why', async (what, workerUrl, message) => {
  splitEverything();
  TUNING.startMs = what === 'never answers' ? 100 : 60_000;
  const { scene, frame } = pair();
  const starting = startThreads(scene, { workers: 1, workerUrl });
  frame();
  const { workerCount: workers, fallback } = await starting;
  frame();
  expect([workers, fallback.reason, isShared(scene)]).toEqual([0, 'worker-failed', false]);
  expect(fallback.message).toMatch(message);
});

test('a scene that cannot have threads is left as it is', async () => {
  const reasonOf = async (scene, given = options) => (await startThreads(scene, given)).fallback.reason;
  expect(await reasonOf(new Scene({ kernels: 'twin' }))).toBe('no-simd');
  const { scene, frame } = pair();
  expect(await reasonOf(scene, { workers: 0 })).toBe('no-workers');
  const memory = vi.spyOn(WebAssembly, 'Memory').mockImplementation(function refuse() {
    throw new RangeError('could not allocate memory');
  });
  expect(await reasonOf(scene)).toBe('no-memory');
  memory.mockRestore();
  frame();
  expect(scene.stages.graph.machine.isThreaded).toBe(false);
});

test('bad input is refused, and a scene may be disposed of while its workers start', async () => {
  const scene = new Scene();
  for (const args of [
    [{}],
    [scene, null],
    [scene, { workers: 1.5 }],
    [scene, { workers: 65 }],
    [scene, { workerUrl: 1 }],
  ]) {
    await expect(startThreads(...args)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  }
  const starting = startThreads(scene, options);
  scene.dispose();
  expect((await starting).fallback.reason).toBe('disposed');
  await expect(startThreads(scene)).rejects.toMatchObject({ code: 'DISPOSED' });
});
