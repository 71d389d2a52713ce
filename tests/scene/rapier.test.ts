import RAPIER from '@dimforge/rapier3d-compat';
import { Scene } from 'helio-scene';
import { cloneNode, historyOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { physicsProxiesOf } from 'helio-scene/game';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { expect, onTestFinished, test } from 'vitest';
import { rapierEngine } from '../../examples/rapier-engine.ts';
import { buildFerry } from '../../examples/rapier-ferry.ts';

await RAPIER.init();

const CUBE = { size: [1, 1, 1] };
const QUARTER_TURN = quaternionFromAxisAngle([0, 1, 0], Math.PI / 2);

const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));
const placeOf = (body) => ['x', 'y', 'z'].map((axis) => body.translation()[axis]);
/** 1 for equal turns, whichever sign each has. */
const likeness = (body, q) => Math.abs(['x', 'y', 'z', 'w'].reduce((sum, k, i) => sum + body.rotation()[k] * q[i], 0));

function run(scene, frames, each = () => {}) {
  for (let i = 0; i < frames; i++) {
    each();
    scene.update(1 / 60);
  }
}

function connected(gravity = 0, scene = new Scene()) {
  const world = new RAPIER.World({ x: 0, y: -gravity, z: 0 });
  onTestFinished(() => world.free());
  physicsProxiesOf(scene).connect(rapierEngine(world));
  return { scene, world };
}

test('a body follows its node under a parent that is scaled, turned and moving', () => {
  const { scene } = connected(9.81);
  const parent = scene.createNode({ scale: [2, 3, 4], quaternion: QUARTER_TURN });
  const node = scene.createNode({ parent, position: [1, 1, 1] });
  physicsProxiesOf(scene).set(node, { leader: 'node', data: CUBE });
  run(scene, 1);
  const body = physicsProxiesOf(scene).getBody(node);
  // (1, 1, 1) is scaled to (2, 3, 4), and a quarter turn about Y takes (x, z) to (z, −x).
  expect(placeOf(body)).toEqual(near([4, 3, -2]));
  expect(likeness(body, QUARTER_TURN)).toBeCloseTo(1, 6);
  run(scene, 60, () => scene.setPosition(parent, [scene.getPosition(parent)[0] + 0.05, 0, 0]));
  expect(placeOf(body)).toEqual(near([7, 3, -2]));
  expect(body.linvel().x).toBeCloseTo(3, 2);
  expect(scene.getPosition(node)).toEqual([1, 1, 1]);
});

test.each([[[2, 2, 2]], [[2, 3, 4]], [[-2, 2, 2]]])(
  'a node follows its falling, spinning body, while its parent of scale %j moves and turns',
  (scale) => {
    const { scene } = connected(10);
    const parent = scene.createNode({ scale });
    const node = scene.createNode({ parent, scale: [0.5, 0.5, 0.5] });
    scene.setWorldPosition(node, [1, 20, 3]);
    physicsProxiesOf(scene).set(node, { data: CUBE });
    scene.update(0);
    const body = physicsProxiesOf(scene).getBody(node);
    body.setAngvel({ x: 1, y: 2, z: 0.5 }, true);
    for (let frame = 1; frame <= 60; frame++) {
      scene.setPosition(parent, [frame / 6, 0, 0]);
      scene.setQuaternion(parent, quaternionFromAxisAngle([0, 1, 0], (frame * Math.PI) / 120));
      scene.update(1 / 60);
      expect(scene.getWorldPosition(node)).toEqual(near(placeOf(body), 9));
      expect(likeness(body, scene.getWorldQuaternion(node))).toBeCloseTo(1, 6);
    }
    // A second's fall is 5 m, and the parent has dragged the body nowhere.
    const [x, y, z] = placeOf(body);
    expect([x, y, z]).toEqual([expect.closeTo(1, 5), expect.closeTo(15, 1), expect.closeTo(3, 5)]);
    // From the parent at (10, 0, 0), that is (−9, y, 3); turned back a quarter, (−3, y, −9).
    expect(scene.getPosition(node)).toEqual(near([-3 / scale[0], y / scale[1], -9 / scale[2]]));
    expect(scene.getScale(node)).toEqual([0.5, 0.5, 0.5]);
  },
);

test('setting the pose of a node that follows puts its body there', () => {
  const { scene } = connected();
  const node = scene.createNode({ parent: scene.createNode({ position: [10, 0, 0], scale: [2, 2, 2] }) });
  physicsProxiesOf(scene).set(node, { data: CUBE });
  run(scene, 2);
  scene.setPosition(node, [1, 2, 3]);
  run(scene, 2);
  expect(placeOf(physicsProxiesOf(scene).getBody(node))).toEqual(near([12, 4, 6]));
});

test("the ferry's crate lands on the deck, and is carried along", async () => {
  const { scene, world, ferry, deck, crate } = await buildFerry();
  run(scene, 180);
  const onDeck = scene.getPosition(crate);
  run(scene, 60);
  expect(scene.getWorldPosition(ferry)).toEqual(near([4, 0, 0]));
  expect(placeOf(physicsProxiesOf(scene).getBody(deck))).toEqual(near([4, -0.5, 0]));
  // In centimetres, to half of one.
  expect(scene.getPosition(crate)).toEqual(near([onDeck[0], 50, onDeck[2]], 0));
  expect(scene.getWorldPosition(crate)[0]).toBeGreaterThan(3);
  scene.dispose();
  expect(world.bodies.len()).toBe(0);
  world.free();
});

test('bodies come and go with their nodes, and a loaded scene gets its own', async () => {
  const { scene, world } = connected();
  const node = scene.createNode({ position: [1, 2, 3] });
  physicsProxiesOf(scene).set(node, { data: CUBE });
  const bodiesAfter = (edit) => {
    edit();
    scene.update(0);
    return world.bodies.len();
  };
  expect(bodiesAfter(() => scene.setPosition(cloneNode(scene, node), [9, 9, 9]))).toBe(2);
  expect(bodiesAfter(() => scene.setEnabled(node, false))).toBe(1);
  expect(bodiesAfter(() => scene.setEnabled(node, true))).toBe(2);
  expect(bodiesAfter(() => historyOf(scene).transaction(() => scene.destroyNode(node)))).toBe(1);
  expect(bodiesAfter(() => historyOf(scene).undo())).toBe(2);

  const { scene: loaded } = connected(0, await loadScene(await saveScene(scene)));
  loaded.update(0);
  expect(placeOf(physicsProxiesOf(loaded).getBody(loaded.findById(scene.getId(node))))).toEqual([1, 2, 3]);
});

test('a sleeping body costs no transform', () => {
  const { scene } = connected();
  const node = scene.createNode({ parent: scene.createNode({ scale: [3, 3, 3] }), position: [0.1, 0.2, 0.3] });
  physicsProxiesOf(scene).set(node, { data: CUBE });
  run(scene, 3);
  expect(scene.update(1 / 60).transformsUpdated).toBe(0);
});
