import { historyOf } from 'helio-scene/edit';
import { loadGltf } from 'helio-scene/gltf';
import { createStreamer, gridCells } from 'helio-scene/tiles';
import { expect, test } from 'vitest';
import { random } from '../../bench/worlds/random.ts';
import { sampleFile } from '../support/gltf-builder.ts';
import { groundGlb } from '../support/tile-files.ts';
import { pause, world } from '../support/tiles.ts';

const cube = (half) => ({ min: [-half, -half, -half], max: [half, half, half] });
const crowd = (mesh, count, x = 0, z = 0) => ({
  mesh,
  positions: new Float64Array(count * 3).map((_, i) => [x, 0, z][i % 3] + (i % 7)),
});
const grid = (content, range = 25) =>
  gridCells({ bounds: { min: [-1e6, 0, -1e6], max: [1e6, 8, 1e6] }, size: 10, range, content });

function cellsNear([x, , z], range) {
  const names = [];
  const gap = (at, cell) => Math.max(cell * 10 - at, at - cell * 10 - 10, 0);
  for (let i = Math.floor(x / 10) - 9; i < x / 10 + 9; i++) {
    for (let k = Math.floor(z / 10) - 9; k < z / 10 + 9; k++) {
      if (Math.hypot(gap(x, i), gap(z, k)) < range) names.push(`${i},${k}`);
    }
  }
  return names;
}

test('a grid loads the cells in range of each camera, the nearest first, and frees all when they leave', async () => {
  const { scene, mesh, view, streamer, shown } = world({ keepForMs: 0, maxRequests: 1 });
  const asked = [];
  const layer = streamer.addCells(grid((x, z) => asked.push(`${x},${z}`) && crowd(mesh, 3, x * 10, z * 10)));
  const other = scene.createView();
  const [here, there] = [
    [3, 1, 4],
    [-5004, 1, 777],
  ];
  view.setCamera({ position: here });
  other.setCamera({ position: there });
  await streamer.settle([view, other]);
  expect(shown(layer)).toEqual([...cellsNear(here, 25), ...cellsNear(there, 25)].sort());
  expect(asked.slice(0, 2).sort()).toEqual(['-501,77', '0,0']);
  expect(new Set(asked).size).toBe(asked.length);
  view.cull();
  expect(view.visibleCount).toBeGreaterThan(0);

  while (streamer.update([]).bytesUsed > 0) await pause();
  expect(scene.nodeCount).toBe(1);
});

test('a cell that is wanted again within keepForMs is not loaded again', async () => {
  const { mesh, view, streamer } = world();
  let loads = 0;
  streamer.addCells({ bounds: cube(1), range: 5, content: () => crowd(mesh, ++loads) });
  const counts = [];
  for (const x of [0, 100, 0]) {
    view.setCamera({ position: [x, 0, 0] });
    counts.push((await streamer.settle(view)).cellsShown);
  }
  expect([counts, loads]).toEqual([[1, 0, 1], 1]);
});

test('a flight never passes the memory budget, and keeps the nearest cell', async () => {
  const memoryBudget = 600_000;
  const { scene, mesh, view, streamer, until, shown } = world({ memoryBudget });
  const layer = streamer.addCells(grid((x, z) => crowd(mesh, 50 + ((x * 7 + z * 13) & 7) * 40, x * 10, z * 10), 60));
  for (let x = 5; x < 200; x += 20) {
    view.setCamera({ position: [x, 1, 5] });
    await until(() => {
      expect(streamer.stats.bytesUsed).toBeLessThanOrEqual(memoryBudget);
      // A node's own columns take over 200 bytes.
      expect(scene.nodeCount * 200).toBeLessThan(memoryBudget);
      return streamer.stats.cellsPending === 0;
    });
    expect(shown(layer)).toContain(`${(x - 5) / 10},0`);
  }
  expect(streamer.stats.overBudgetCount).toBeGreaterThan(0);
  expect(view.explain(layer.node).reason).toBe('over-budget');
});

test('content that is larger than the budget is asked for once, and its parent stays', async () => {
  const { mesh, view, streamer, shown } = world({ memoryBudget: 100_000 });
  let loads = 0;
  const children = [{ name: 'fine', bounds: cube(9), content: () => crowd(mesh, 5000 + loads++) }];
  const layer = streamer.addCells({ name: 'coarse', bounds: cube(9), content: () => crowd(mesh, 1), children });
  await streamer.settle(view);
  await streamer.settle(view);
  expect([shown(layer), loads]).toEqual([['coarse'], 1]);
  expect(streamer.explain([0, 0, 0]).map(({ reason }) => reason)).toEqual(['drawn', 'over-budget']);
});

test('large content enters over several frames, shows only when whole, and is no step of the history', async () => {
  const { scene, mesh, view, streamer, until } = world({ frameBudgetMs: 0 });
  const layer = streamer.addCells({ name: 'crowd', bounds: cube(9), content: () => crowd(mesh, 2000) });
  view.setCamera({ position: [0, 0, 50] });
  const seen = new Set();
  const counts = new Set();
  await until(() => {
    view.cull();
    seen.add(`${view.visibleCount} ${view.explain(layer.node).reason}`);
    counts.add(scene.nodeCount);
    return streamer.stats.cellsPending === 0;
  });
  expect([...seen]).toEqual(['0 not-loaded', '2000 no-mesh']);
  expect(counts.size).toBeGreaterThan(5);
  historyOf(scene).transaction(() => streamer.update([]));
  historyOf(scene).undo();
  view.cull();
  expect(view.visibleCount).toBe(0);
});

test('a load is cancelled when its cell is no longer wanted, and what it brings later is dropped', async () => {
  const { scene, mesh, view, streamer, failures } = world();
  let [signal, finish] = [null, null];
  const content = (given) => {
    signal = given;
    return new Promise((resolve) => {
      finish = resolve;
    });
  };
  streamer.addCells({ name: 'slow', bounds: cube(1), range: 5, content });
  streamer.update(view);
  expect(streamer.explain([0, 0, 0])).toMatchObject([{ cell: 'slow', reason: 'not-loaded' }]);
  expect(signal.aborted).toBe(false);
  view.setCamera({ position: [99, 0, 0] });
  streamer.update(view);
  expect(signal.aborted).toBe(true);
  finish(crowd(mesh, 9));
  await pause();
  expect([streamer.update(view).bytesUsed, scene.nodeCount, failures]).toEqual([0, 1, []]);
  expect(streamer.explain([0, 0, 0])).toMatchObject([{ node: null, reason: 'not-needed' }]);
});

test('retries wait twice as long each time', async () => {
  const { mesh, view, streamer, failures, until } = world({ retryDelayMs: 4 });
  const times = [];
  const content = () => {
    if (times.push(performance.now()) < 5) throw new Error('not yet');
    return crowd(mesh, 1);
  };
  const layer = streamer.addCells({ name: 'shy', bounds: cube(9), content });
  await until(() => failures.length > 0);
  expect(view.explain(layer.node)).toMatchObject({
    stage: 'node',
    reason: 'load-failed',
    message: expect.stringMatching(/not yet/),
  });
  await until(() => streamer.stats.cellsShown === 1);
  expect(failures.map(({ attempt }) => attempt)).toEqual([1, 2, 3, 4]);
  failures.forEach(({ retryInMs }, i) => {
    expect(Math.floor(Math.log2(retryInMs))).toBe(2 + i);
    expect(times[i + 1] - times[i]).toBeGreaterThanOrEqual(retryInMs);
  });
});

test('children replace their parent at the distance where its error covers pixelError, in a scaled layer too', async () => {
  const { scene, mesh, view, streamer, shown } = world();
  const leaf = (name) => ({ name, bounds: cube(1), content: () => crowd(mesh, 1) });
  const parent = scene.createNode({ scale: [3, 3, 3], position: [50, 0, 0] });
  const root = { ...leaf('coarse'), error: 1, children: () => [leaf('a'), leaf('b')] };
  const layer = streamer.addCells(root, { parent, pixelError: 10 });
  view.setViewport(1000, 1000);
  // 500 pixels a unit at a distance of 1, so 3 units cover 10 pixels at 150 from the box.
  for (const [distance, turn, expected] of [
    [152, 0, ['coarse']],
    [148, 1, ['coarse']],
    [148, 0, ['a', 'b']],
    [155, 0, ['a', 'b']],
    [170, 0, ['coarse']],
    [36, 1, ['a', 'b']],
  ]) {
    view.setCamera({ position: [50, 0, 3 + distance], quaternion: [0, turn, 0, 1 - turn], fovY: Math.PI / 2 });
    await streamer.settle(view);
    expect(shown(layer), `${distance} ${turn}`).toEqual(expected);
  }
  const [hidden] = scene.getChildren(scene.find('coarse', layer.node));
  expect(view.explain(hidden).reason).toBe('replaced-by-cell');
});

test.each([1, 2, 3, 4])(
  'under random flights, delays and failures, the ground is covered once (seed %i)',
  async (seed) => {
    const next = random(seed);
    const memoryBudget = seed % 2 ? 4e5 : 1e8;
    const { mesh, view, streamer, shown } = world({
      memoryBudget,
      keepForMs: seed * 3,
      retryDelayMs: 1,
      frameBudgetMs: 0.2,
    });
    const cell = (level, x, z) => {
      const size = 1024 >> level;
      const content = async () => {
        for (let waits = next() * 3; waits > 1; waits--) await pause();
        if (next() < 0.2) throw new Error('bad luck');
        return crowd(mesh, 1 + Math.floor(next() * 20));
      };
      return {
        name: `${level} ${x} ${z}`,
        bounds: { min: [x * size, 0, z * size], max: [(x + 1) * size, 1, (z + 1) * size] },
        error: size / 50,
        // Some cells only group others.
        content: level === 2 && (x + z) % 2 ? null : content,
        children: level < 5 ? () => [0, 1, 2, 3].map((i) => cell(level + 1, x * 2 + (i & 1), z * 2 + (i >> 1))) : null,
      };
    };
    const layer = streamer.addCells(cell(0, 0, 0));
    view.setCamera({ position: [0, 1e6, 0] });
    while (streamer.update(view).cellsFailed + streamer.stats.cellsPending > 0) await pause();
    let deepest = 0;
    for (let frame = 0; frame < 400; frame++) {
      if (frame % 80 === 0) view.setCamera({ position: [next() * 1024, next() * 200, next() * 1024] });
      expect(streamer.update(view).bytesUsed).toBeLessThanOrEqual(memoryBudget);
      const cover = new Uint8Array(32 * 32);
      for (const [level, x, z] of shown(layer).map((name) => name.split(' ').map(Number))) {
        const side = 32 >> level;
        for (let i = 0; i < side * side; i++) cover[(z * side + Math.floor(i / side)) * 32 + x * side + (i % side)]++;
        deepest = Math.max(deepest, level);
      }
      expect([...new Set(cover)]).toEqual([1]);
      await pause();
    }
    expect(deepest).toBeGreaterThan(2);
  },
);

test('an asset enters as instantiate places it, and its resources go with it', async () => {
  const { scene, view, streamer } = world({ keepForMs: 0 });
  const asset = await loadGltf(sampleFile().glb());
  const loaded = [];
  const layer = streamer.addCells({ bounds: cube(9), content: () => asset }, { onLoad: (node) => loaded.push(node) });
  await streamer.settle(view);
  const [streamed] = scene.getChildren(loaded[0]);
  const copy = scene.instantiate(asset);
  for (const path of ['Café/Panel', 'Café/Eye', 'Plan']) {
    const [a, b] = [streamed, copy].map((root) => scene.find(path, root));
    expect([scene.getWorldMatrix(a), scene.cameras.get(a)]).toEqual([scene.getWorldMatrix(b), scene.cameras.get(b)]);
  }
  scene.destroyNode(copy);
  expect([scene.geometries.count, scene.materials.count, scene.textures.count]).toEqual([2, 1, 1]);
  scene.setEnabled(layer.node, false);
  while (streamer.update(view).bytesUsed > 0) await pause();
  expect([scene.geometries.count, scene.materials.count, scene.textures.count]).toEqual([1, 0, 0]);
});

test('a destroyed cell comes back, and a destroyed layer ends', async () => {
  const { scene, view, streamer, until } = world();
  const layer = streamer.addCells({ name: 'ground', bounds: cube(9), content: () => groundGlb(0, 0, 1) });
  await streamer.settle(view);
  scene.destroyNode(scene.find('ground/ground'));
  await until(() => scene.meshRenderers.count === 1);
  scene.destroyNode(layer.node);
  expect([streamer.update(view).bytesUsed, scene.nodeCount, scene.geometries.count]).toEqual([0, 0, 1]);
  scene.dispose();
  expect(() => streamer.update(view)).toThrow(/DISPOSED/);
});

test('bad content is reported, and leaves nothing in the scene', async () => {
  const { scene, mesh, view, streamer, failures } = world({ retryDelayMs: 1e6 });
  const spoilt = crowd(mesh, 600);
  spoilt.positions[1700] = Number.NaN;
  const contents = [spoilt, { ...crowd(mesh, 2), scales: [1] }, crowd(mesh + 99, 1), 7, undefined];
  const children = contents.map((value) => ({ bounds: cube(1), content: () => value }));
  children.push({ bounds: cube(1), children: () => [{ bounds: cube(-1) }] });
  streamer.addCells({ name: 'c', bounds: cube(9), children });
  expect((await streamer.settle(view)).cellsFailed).toBe(5);
  expect(Object.fromEntries(failures.map(({ cell, error }) => [cell, error.message]))).toEqual({
    'c.0': expect.stringMatching(/positions must be 3 finite/),
    'c.1': expect.stringMatching(/scales must be 6 numbers/),
    'c.2': expect.stringMatching(/STALE_HANDLE/),
    'c.3': expect.stringMatching(/content must be an object/),
    'c.5': expect.stringMatching(/bounds.max/),
  });
  expect(scene.meshRenderers.count).toBe(0);
});

test('bad options are refused, and an endless tree is cut off', async () => {
  const { scene, view, streamer, failures } = world();
  for (const options of [{ memoryBudget: 0 }, { workers: 1.5 }, { onError: 1 }, { workerUrl: 1 }]) {
    expect(() => createStreamer(scene, options)).toThrow(/INVALID_ARGUMENT/);
  }
  for (const cell of [{ error: -1 }, { refine: 'ADD' }, { content: 1 }, { children: 1 }, { range: 0 }]) {
    expect(() => streamer.addCells({ bounds: cube(1), ...cell })).toThrow(/INVALID_ARGUMENT/);
  }
  expect(() => streamer.update({})).toThrow(/INVALID_ARGUMENT/);
  expect(scene.nodeCount).toBe(0);
  const endless = { bounds: cube(1), children: () => [endless] };
  streamer.addCells(endless);
  await streamer.settle(view);
  expect(failures.map(({ error }) => error.code)).toEqual(['LIMIT_EXCEEDED']);
});
