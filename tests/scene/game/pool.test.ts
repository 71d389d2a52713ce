import { getHeapStatistics } from 'node:v8';
import { Scene } from 'helio-scene';
import { createPool } from 'helio-scene/game';
import { expect, test } from 'vitest';
import { cubeScene, seen, squareView } from '../../support/cube-scene.ts';
import { Random } from '../../support/model-math.ts';

test('only the nodes in use are drawn, with their children', () => {
  const { scene, cube } = cubeScene('auto');
  const create = () => scene.getParent(cube([0, 0, -5], { parent: scene.createNode() }));
  const pool = createPool(scene, { create, size: 3 });
  const view = squareView(scene);
  expect(seen(view)).toEqual([]);
  const node = pool.acquire();
  expect(seen(view)).toEqual(scene.getChildren(node));
  expect([pool.release(node), pool.release(node)]).toEqual([true, false]);
  expect(seen(view)).toEqual([]);
  pool.dispose();
  expect(scene.nodeCount).toBe(0);
  expect(() => pool.acquire()).toThrow(/^DISPOSED/);
});

test('follows a plain model through random acquiring, releasing, ageing and destroying', () => {
  const scene = new Scene();
  const pool = createPool(scene, { create: () => scene.createNode(), limit: 20 });
  const random = new Random(3);
  const lives = new Map();
  for (let step = 0; step < 3000; step++) {
    const choice = random.below(10);
    if (choice < 6) {
      const seconds = 1 + random.below(9);
      const node = pool.acquire(seconds);
      expect([node === null, lives.has(node)]).toEqual([lives.size === 20, false]);
      if (node !== null) lives.set(node, seconds);
    } else if (choice < 8 && scene.nodeCount > 0) {
      const node = random.pick(scene.getRoots());
      if (choice === 6) expect(pool.release(node)).toBe(lives.has(node));
      else scene.destroyNode(node);
      lives.delete(node);
    } else {
      pool.update(1);
      for (const [node, left] of lives) left > 1 ? lives.set(node, left - 1) : lives.delete(node);
      expect(new Set(Array.from({ length: pool.count }, (_, i) => pool.at(i)))).toEqual(new Set(lives.keys()));
    }
    expect(new Set(scene.getRoots().filter((node) => scene.isEnabled(node)))).toEqual(new Set(lives.keys()));
  }
});

test('a warm pool allocates nothing', () => {
  const { scene, cube } = cubeScene('auto');
  const pool = createPool(scene, { create: () => cube([0, 0, 0]), size: 100 });
  const position = [1, 2, 3];
  const cycle = () => {
    for (let i = 0; i < 100; i++) scene.setPosition(pool.acquire(1), position);
    pool.release(pool.at(7));
    pool.update(1);
  };
  // A collection lowers the count, so the middle round stands for all. Reading it takes some hundred bytes.
  const grown = Array.from({ length: 101 }, () => {
    const before = getHeapStatistics().used_heap_size;
    for (let i = 0; i < 50; i++) cycle();
    return getHeapStatistics().used_heap_size - before;
  });
  expect(grown.sort((a, b) => a - b)[50] / 5000).toBeLessThan(1);
  expect([pool.size, scene.nodeCount]).toEqual([100, 100]);
});

test('refuses bad input, and leaves no node behind', () => {
  const scene = new Scene();
  const create = () => scene.createNode();
  expect(() => createPool(scene, { create, size: 3, limit: 2 })).toThrow(/size must be a whole number from 0 to 2/);
  expect(() => createPool(scene, { create: () => scene.getRoots()[0] ?? create(), size: 2 })).toThrow(/a new node/);
  expect(scene.nodeCount).toBe(0);
  const pool = createPool(scene, { create });
  expect(() => pool.acquire(Number.NaN)).toThrow(/seconds must be 0 or more/);
  expect(() => pool.release(create())).toThrow(/one of this pool/);
});
