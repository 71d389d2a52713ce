import { Scene } from 'helio-scene';
import { animationsOf, constraintsOf, shotListsOf } from 'helio-scene/animation';
import { cloneNode, historyOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { multiplyQuaternions, quaternionFromAxisAngle } from 'helio-scene/math';
import { describe, expect, test } from 'vitest';
import { random as createRandom } from '../../../bench/worlds/random.ts';
import { expectNear, ramp } from '../../support/characters.ts';

function setUp(...names) {
  const scene = new Scene();
  return { scene, constraints: constraintsOf(scene), nodes: names.map((name) => scene.createNode({ name })) };
}

describe.each([
  ['even', (random) => new Array(3).fill(0.5 + random())],
  ['uneven and mirroring', (random) => [0, 1, 2].map(() => (0.5 + random()) * (random() < 0.3 ? -1 : 1))],
])('under random parents of %s scale', (_, scaleOf) => {
  /** Constrains a node, and does the same to its twin with the scene's setters. */
  function expectSame(constrain, byHand) {
    const random = createRandom(11);
    const vector = () => [random() - 0.5, random() - 0.5, random() - 0.5];
    const pose = () => ({
      position: vector(),
      quaternion: quaternionFromAxisAngle(vector(), random() * 6),
      scale: scaleOf(random),
    });
    const { scene, constraints } = setUp();
    for (let round = 0; round < 40; round++) {
      const target = scene.createNode({ ...pose(), parent: scene.createNode(pose()) });
      const node = scene.createNode({ ...pose(), parent: scene.createNode(pose()) });
      const twin = cloneNode(scene, node);
      const given = pose();
      constraints.set(node, constrain(target, given));
      byHand(scene, twin, target, given);
      scene.update();
      expectNear(scene.getWorldMatrix(node), scene.getWorldMatrix(twin));
      expect(scene.update().transformsUpdated).toBe(0);
    }
  }

  test('parent stands where a child of the target does', () => {
    expectSame(
      (target, pose) => ({ parent: { target, ...pose } }),
      (scene, twin, parent, pose) =>
        scene.setWorldMatrix(twin, scene.getWorldMatrix(scene.createNode({ parent, ...pose }))),
    );
  });

  test('copyPosition and copyRotation take those of the world, with their offsets', () => {
    expectSame(
      (target, { position, quaternion }) => ({
        copyPosition: { target, offset: position },
        copyRotation: { target, offset: quaternion },
      }),
      (scene, twin, target, { position, quaternion }) => {
        scene.setWorldPosition(
          twin,
          scene.getWorldPosition(target).map((value, axis) => value + position[axis]),
        );
        scene.setWorldQuaternion(twin, multiplyQuaternions(scene.getWorldQuaternion(target), quaternion));
      },
    );
  });

  test('lookAt turns −Z to the target', () => {
    expectSame(
      (target, { position }) => ({ lookAt: { target, up: position } }),
      (scene, twin, target, { position }) => scene.lookAt(twin, scene.getWorldPosition(target), position),
    );
  });
});

test('copyScale gives the axes the lengths that the target has in the world', () => {
  const { scene, constraints } = setUp();
  const target = scene.createNode({ scale: [-2, 3, 4], parent: scene.createNode({ scale: [2, 2, 2] }) });
  const quaternion = quaternionFromAxisAngle([0, 0, 1], Math.PI / 2);
  const node = scene.createNode({ quaternion, parent: scene.createNode({ scale: [6, 2, 1] }) });
  constraints.set(node, { copyScale: { target, offset: [1, 1, 0.5] } });
  scene.update();
  expectNear(scene.getScale(node), [-2, 1, 4]);
});

test('a look straight up, at its own place, or from under a flat parent leaves a finite pose', () => {
  const { scene, constraints, nodes } = setUp('Eye', 'Star');
  const [eye, star] = nodes;
  constraints.set(eye, { lookAt: star });
  scene.update();
  expect(scene.getQuaternion(eye)).toEqual([0, 0, 0, 1]);
  scene.setPosition(star, [0, 5, 0]);
  scene.update();
  expectNear(scene.getWorldMatrix(eye).slice(8, 11), [0, -1, 0]);
  const before = scene.getQuaternion(eye);
  scene.setParent(eye, scene.createNode({ scale: [0, 1, 1], position: [3, 0, 0] }));
  scene.update();
  expect(scene.getQuaternion(eye)).toEqual(before);
});

test('they run after the animation and after what they depend on, in whatever order they were made', () => {
  const { scene, constraints, nodes } = setUp('Third', 'Second', 'First', 'Leader');
  const [third, second, first, leader] = nodes;
  const hand = scene.createNode({ position: [0, 1, 0] });
  constraints.set(third, { copyPosition: { target: second, offset: [0, 0, 1] } });
  constraints.set(second, { parent: hand });
  constraints.set(first, { copyPosition: leader });
  scene.update();
  scene.setParent(hand, first);
  animationsOf(scene).play(leader, ramp(scene, 'position', [0, 0, 0], [8, 0, 0]));
  scene.update(0.5);
  expect(scene.getPosition(third)).toEqual([4, 1, 1]);
  scene.setEnabled(third, false);
  scene.destroyNode(hand);
  scene.setPosition(second, [7, 7, 7]);
  scene.update(0.25);
  expect([third, second, first].map((node) => scene.getPosition(node))).toEqual([
    [4, 1, 1],
    [7, 7, 7],
    [6, 0, 0],
  ]);
});

test('a cycle is refused, whether a constraint or a move would close it, and nothing changes', () => {
  const { scene, constraints, nodes } = setUp('A', 'B', 'C');
  const [a, b, c] = nodes;
  const tip = scene.createNode({ name: 'Tip', parent: c });
  constraints.set(a, { lookAt: b });
  constraints.set(b, { copyScale: tip });
  expect(() => constraints.set(c, { parent: a })).toThrow(
    'CYCLE: cannot constrain "C": a node would depend on itself, by "C" → "A" → "B" → "C/Tip" → "C"',
  );
  expect(() => constraints.update(a, { copyRotation: a })).toThrow(/^CYCLE/);
  expect(() => constraints.set(c, { lookAt: tip })).toThrow(/^CYCLE/);
  expect(() => scene.setParent(tip, a, { keepWorld: true })).toThrow(/^CYCLE: cannot move "C\/Tip" under "A"/);
  expect([constraints.count, constraints.get(a).copyRotation, scene.getParent(tip)]).toEqual([2, null, c]);
  constraints.set(tip, { lookAt: c });
  constraints.destroy(b);
  constraints.set(c, { parent: a });
});

test('a cycle that an undo brings back is named by the update, until it is broken', () => {
  const { scene, constraints, nodes } = setUp('A', 'B', 'C');
  const [a, b, c] = nodes;
  constraints.set(a, { parent: b });
  constraints.set(b, { parent: c });
  historyOf(scene).transaction(() => scene.destroyNode(b));
  constraints.set(c, { parent: a });
  historyOf(scene).undo();
  expect(() => scene.update()).toThrow(/^CYCLE: .*"A" → "B" → "C" → "A"/);
  constraints.destroy(c);
  scene.update();
});

test('a chain of 20,000 is built from either end, and followed in one update', () => {
  for (const backwards of [false, true]) {
    const { scene, constraints, nodes } = setUp(...new Array(20_000).fill(''));
    const places = nodes.map((_, i) => i).slice(1);
    for (const i of backwards ? places.reverse() : places)
      constraints.set(nodes[i], { copyPosition: { target: nodes[i - 1], offset: [1, 0, 0] } });
    scene.update();
    expect(scene.getPosition(nodes.at(-1))).toEqual([19_999, 0, 0]);
    expect(() => constraints.set(nodes[0], { lookAt: nodes.at(-1) })).toThrow(/^CYCLE: .{0,400}$/);
  }
});

test("a copy follows its own targets, and the original's outside it, also once saved", async () => {
  const { scene, constraints, nodes } = setUp('Rig', 'Sun');
  const [rig, sun] = nodes;
  const [hand, prop] = ['Hand', 'Prop'].map((name) => scene.createNode({ name, parent: rig }));
  constraints.set(prop, { copyPosition: hand, lookAt: sun });
  const copy = cloneNode(scene, rig);
  expect(constraints.get(scene.find('Prop', copy))).toMatchObject({
    copyPosition: { target: scene.find('Hand', copy) },
    lookAt: { target: sun },
  });
  const loaded = await loadScene(await saveScene(scene));
  loaded.setPosition(loaded.find('Rig[1]/Hand'), [0, 0, 3]);
  loaded.update();
  expect(['Rig/Prop', 'Rig[1]/Prop'].map((path) => loaded.getPosition(loaded.find(path))[2])).toEqual([0, 3]);
});

test.each([
  [{ lookAt: 'Sun' }, /lookAt must be an object/],
  [{ lookAt: {} }, /lookAt.target must be/],
  [{ parent: 99 }, /a node of this scene/],
  [{ lookAt: { target: null, up: [0, 0, 0] } }, /lookAt.up must be a direction/],
  [{ copyRotation: { target: null, offset: [0, 0, 0] } }, /copyRotation.offset must be 4/],
])('a constraint of %j is refused', (options, message) => {
  const { constraints, nodes } = setUp('A');
  expect(() => constraints.set(nodes[0], options)).toThrow(message);
});

describe('a list of shots', () => {
  function film(options = {}) {
    const { scene, constraints, nodes } = setUp('Director', 'Actor');
    const [director, actor] = nodes;
    const wide = scene.createNode({ position: [0, 0, 20], camera: { fovY: 1 } });
    const close = scene.createNode({ position: [0, 0, 2], camera: { fovY: 0.5 } });
    constraints.set(close, { lookAt: actor });
    const shots = [
      { start: 1, camera: wide },
      { start: 2, camera: close },
      { start: 3, camera: wide },
    ];
    shotListsOf(scene).set(director, { shots, ...options });
    return { scene, director, actor, close, lists: shotListsOf(scene) };
  }

  test('cuts between its cameras on time, and a view of its node sees what they do', () => {
    const { scene, director, lists } = film({ duration: 4 });
    const view = scene.createView();
    view.setCamera(director);
    const frames = [0, 1.75, 0.25, 1, 3.5].map((dt) => {
      scene.update(dt);
      return [lists.getShotIndex(director), view.rayFromPixel(0, 0).origin[2], scene.cameras.get(director).fovY];
    });
    expect(frames).toEqual([
      [0, 20, 1],
      [0, 20, 1],
      [1, 2, 0.5],
      [2, 20, 1],
      [1, 2, 0.5],
    ]);
    expect(lists.get(director).time).toBe(2.5);
    lists.update(director, { time: 0, speed: 0 });
    expect([lists.getShotIndex(director), scene.getPosition(director)[2], scene.update(9).transformsUpdated]).toEqual([
      0, 20, 1,
    ]);
  });

  test('shows a camera that is animated and constrained with no lag, by the clock of a clip, also once saved', async () => {
    const { scene, director, actor, close, lists } = film();
    lists.update(director, { clock: actor });
    animationsOf(scene).play(actor, ramp(scene, 'position', [0, 0, 0], [4, 0, 0], { seconds: 4 }));
    animationsOf(scene).play(close, ramp(scene, 'camera.fovY', 0.5, 1.5, { seconds: 4 }));
    animationsOf(scene).seek(actor, 1);
    for (const each of [await loadScene(await saveScene(scene)), scene]) {
      each.update(1);
      const node = each.find('Director');
      expectNear(each.getQuaternion(node), quaternionFromAxisAngle([0, 1, 0], -Math.PI / 4));
      expect(each.cameras.get(node).fovY).toBe(0.75);
    }
  });

  test('keeps its last picture when a camera is destroyed, and refuses one that moves with it', () => {
    const { scene, director, close, lists } = film();
    scene.destroyNode(close);
    scene.update(2.5);
    expect(scene.getPosition(director)).toEqual([0, 0, 20]);
    const camera = scene.createNode({ parent: director, camera: {} });
    expect(() => lists.set(director, { shots: [{ start: 0, camera }] })).toThrow(/^CYCLE/);
    expect(() => lists.set(director, { shots: [] })).toThrow(/shots must be one or more/);
    expect(() => lists.set(director, { shots: [2, 1].map((start) => ({ start, camera: null })) })).toThrow(
      /shots\[1\].start/,
    );
  });
});
