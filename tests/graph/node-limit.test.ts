import { cloneNode } from 'helio-scene/edit';
import { expect, test } from 'vitest';
import { codeOf, cubeScene, seen, squareView } from '../support/cube-scene.ts';

const LIMIT = 4_194_304;

test('a scene works with as many nodes as the docs state, refuses one more, and goes on', () => {
  const { scene, cube } = cubeScene();
  const pair = scene.createNode();
  const spare = scene.createNode({ parent: pair });
  while (scene.nodeCount < LIMIT - 1) scene.createNode();
  expect(codeOf(() => cloneNode(scene, pair))).toBe('LIMIT_EXCEEDED');
  const last = cube([0, 0, -5]);

  expect(() => cube([0, 0, -6], { id: 'extra' })).toThrow(`a scene holds up to ${LIMIT} nodes`);
  expect([scene.nodeCount, scene.findById('extra')]).toEqual([LIMIT, null]);
  expect(scene.update().transformsUpdated).toBe(LIMIT);
  const view = squareView(scene);
  expect(seen(view)).toEqual([last]);

  scene.destroyNode(spare);
  const next = cube([0, 0, -7]);
  expect(new Set(seen(view))).toEqual(new Set([last, next]));
  scene.dispose();
});
