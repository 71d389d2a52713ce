import { Scene } from 'helio-scene';
import { constraintsOf } from 'helio-scene/animation';
import { defineComponent, tagsOf } from 'helio-scene/components';
import { cloneNode, historyOf, prefabsOf } from 'helio-scene/edit';
import { loadScene, saveScene } from 'helio-scene/file';
import { describe, expect, test } from 'vitest';
import { codeOf, cubeScene, expectNear, seen, squareView } from '../support/cube-scene.ts';

const RED = [1, 0, 0, 1];

/** A lamp (Post, Head with a light, Head/Bulb), its prefab, and the subtree that it was made from. */
function lampScene() {
  const built = cubeScene();
  const { scene, cube } = built;
  const source = scene.createNode({ name: 'Lamp' });
  cube([0, 1, 0], { name: 'Post', parent: source });
  const head = scene.createNode({ name: 'Head', parent: source, position: [0, 3, 0], light: { type: 'point' } });
  cube([0, 0, 0], { name: 'Bulb', parent: head });
  const prefab = prefabsOf(scene).create({ from: source });
  const at = (root, path) => scene.find(path, root);
  const names = (node) => scene.getChildren(node).map((child) => scene.getName(child));
  const overrides = (root) =>
    prefabsOf(scene)
      .getOverrides(root)
      .map(({ node, component, field }) => `${scene.getName(node)} ${component} ${field}`)
      .sort();
  const publish = () => prefabsOf(scene).set(prefab, { from: source });
  return { ...built, source, prefab, at, names, overrides, publish };
}

test('instances have ids of their own, share resources and so draws, and override nothing at first', () => {
  const { scene, source, prefab, at, overrides } = lampScene();
  scene.destroyNode(source);
  const [a, b] = [-2, 2].map((x) => scene.instantiate(prefab, { position: [x, 0, -10], name: `Lamp ${x}` }));
  expect(scene.getWorldPosition(at(b, 'Head/Bulb'))).toEqual([2, 3, -10]);
  expect(scene.getId(at(a, 'Post'))).not.toBe(scene.getId(at(b, 'Post')));
  const view = squareView(scene);
  expect([seen(view).length, view.drawCount, scene.meshes.count]).toEqual([4, 1, 1]);
  expect([overrides(a), prefabsOf(scene).of(a), prefabsOf(scene).of(at(a, 'Post'))]).toEqual([[], prefab, null]);
  expect(Array.from(prefabsOf(scene).instances(prefab))).toEqual([a, b]);
});

test('a change reaches every field but the overridden ones, and handles stay', () => {
  const { scene, source, prefab, at, overrides, publish } = lampScene();
  const [plain, own] = [0, 5].map((x) => scene.instantiate(prefab, { position: [x, 0, 0] }));
  const head = at(own, 'Head');
  scene.lights.update(head, { color: [0, 0, 1] });
  scene.setPosition(head, [0, 4, 0]);
  tagsOf(scene).add(head, 'mine');
  scene.lights.update(at(source, 'Head'), { color: [1, 1, 0], intensity: 7 });
  scene.setPosition(at(source, 'Head'), [0, 2, 0]);
  scene.setScale(at(source, 'Head'), [2, 2, 2]);
  scene.setName(at(source, 'Head'), 'Lantern');
  scene.setPosition(source, [9, 9, 9]);
  publish();

  expect(at(own, 'Lantern')).toBe(head);
  expect(scene.lights.get(head)).toMatchObject({ color: [0, 0, 1], intensity: 7 });
  expect([scene.getWorldPosition(head), scene.getScale(head)]).toEqual([
    [5, 4, 0],
    [2, 2, 2],
  ]);
  expect(scene.lights.get(at(plain, 'Lantern'))).toMatchObject({ color: [1, 1, 0], intensity: 7 });
  expect(scene.getWorldPosition(at(plain, 'Lantern'))).toEqual([0, 2, 0]);
  expect(overrides(own)).toEqual(['Lantern helio.light color', 'Lantern helio.tags null', 'Lantern null position']);
});

test('an override holds even after the prefab has passed through the same value', () => {
  const { scene, source, prefab, at, publish } = lampScene();
  const post = at(scene.instantiate(prefab), 'Post');
  scene.setPosition(post, [0, 2, 0]);
  for (const y of [2, 5]) {
    scene.setPosition(at(source, 'Post'), [0, y, 0]);
    publish();
  }
  expect(scene.getPosition(post)).toEqual([0, 2, 0]);
});

test('nodes come, go, move and change places with the prefab', () => {
  const { scene, source, prefab, at, names, overrides, publish } = lampScene();
  const lamp = scene.instantiate(prefab);
  const [post, bulb] = [at(lamp, 'Post'), at(lamp, 'Head/Bulb')];
  scene.createNode({ name: 'Base', parent: source });
  scene.setParent(at(source, 'Head/Bulb'), source, { before: at(source, 'Head') });
  scene.destroyNode(at(source, 'Post'));
  publish();
  expect([names(lamp), scene.has(post), at(lamp, 'Bulb'), overrides(lamp)]).toEqual([
    ['Bulb', 'Head', 'Base'],
    false,
    bulb,
    [],
  ]);
});

test('what an instance added stays where it was in the world, even if its parent goes', () => {
  const { scene, source, prefab, at, publish } = lampScene();
  const lamp = scene.instantiate(prefab, { position: [10, 0, 0] });
  const moth = scene.createNode({ name: 'Moth', parent: at(lamp, 'Head/Bulb'), position: [1, 0, 0] });
  scene.destroyNode(at(source, 'Head'));
  publish();
  expect(scene.getParent(moth)).toBe(lamp);
  expectNear(scene.getWorldPosition(moth), [11, 3, 0]);
});

test('what an instance destroyed stays away, until that is reverted', () => {
  const { scene, source, prefab, at, names, overrides, publish } = lampScene();
  const lamp = scene.instantiate(prefab);
  scene.destroyNode(at(lamp, 'Head'));
  scene.createNode({ name: 'Shade', parent: at(source, 'Head') });
  publish();
  expect([names(lamp), overrides(lamp)]).toEqual([['Post'], ['Lamp null children']]);
  prefabsOf(scene).revert(lamp);
  expect([names(lamp), names(at(lamp, 'Head')), overrides(lamp)]).toEqual([['Post', 'Head'], ['Bulb', 'Shade'], []]);
  expect(scene.lights.has(at(lamp, 'Head'))).toBe(true);
});

test('revert takes back the overrides that its filter picks', () => {
  const { scene, prefab, at, overrides } = lampScene();
  const lamp = scene.instantiate(prefab);
  scene.setColor(at(lamp, 'Post'), RED);
  scene.setVisible(at(lamp, 'Post'), false);
  scene.lights.destroy(at(lamp, 'Head'));
  prefabsOf(scene).revert(lamp, ({ field }) => field !== 'color');
  expect([scene.getColor(at(lamp, 'Post')), scene.isVisible(at(lamp, 'Post'))]).toEqual([RED, true]);
  expect([scene.lights.has(at(lamp, 'Head')), overrides(lamp)]).toEqual([true, ['Post null color']]);
});

test("setting a prefab from an instance makes its overrides everyone's, but not its place", () => {
  const { scene, prefab, at, names, overrides } = lampScene();
  const [a, b] = [1, 2].map((x) => scene.instantiate(prefab, { position: [x, 0, 0] }));
  const post = at(b, 'Post');
  scene.setColor(at(a, 'Post'), RED);
  scene.createNode({ name: 'Sign', parent: a });
  prefabsOf(scene).set(prefab, { from: a });
  expect([scene.getColor(post), names(b), overrides(a), overrides(b)]).toEqual([RED, ['Post', 'Head', 'Sign'], [], []]);
  expect([scene.getPosition(b)[0], scene.getPosition(scene.instantiate(prefab))[0]]).toEqual([2, 0]);
});

test('a reference inside a prefab follows each instance, and one to the outside is left out', () => {
  const { scene, source, at } = lampScene();
  const aims = defineComponent(scene, 'aim', { inside: 'node', outside: 'node' });
  aims.set(source, { inside: at(source, 'Head'), outside: scene.createNode() });
  const prefab = prefabsOf(scene).create({ from: source });
  const lamp = scene.instantiate(prefab);
  expect(aims.get(lamp)).toEqual({ inside: at(lamp, 'Head'), outside: null });
  aims.update(source, { inside: scene.createNode({ name: 'New', parent: source }) });
  prefabsOf(scene).set(prefab, { from: source });
  expect(aims.get(lamp).inside).toBe(at(lamp, 'New'));
});

test('a prefab that is set from another subtree knows its nodes by their paths', () => {
  const { scene, source, prefab, at } = lampScene();
  const lamp = scene.instantiate(prefab);
  const bulb = at(lamp, 'Head/Bulb');
  const twin = cloneNode(scene, source);
  scene.setColor(at(twin, 'Head/Bulb'), RED);
  prefabsOf(scene).set(prefab, { from: twin });
  expect([at(lamp, 'Head/Bulb'), scene.getColor(bulb)]).toEqual([bulb, RED]);
});

test('a copy of an instance is an instance, and an unlinked one is none', () => {
  const { scene, source, prefab, at, publish } = lampScene();
  const unlinked = scene.instantiate(prefab);
  const copy = cloneNode(scene, unlinked);
  prefabsOf(scene).unlink(unlinked);
  scene.setColor(at(source, 'Post'), RED);
  publish();
  expect([scene.getColor(at(copy, 'Post')), scene.getColor(at(unlinked, 'Post'))]).toEqual([RED, [1, 1, 1, 1]]);
  expect(codeOf(() => prefabsOf(scene).getOverrides(unlinked))).toBe('INVALID_ARGUMENT');
});

test('a prefab in use, and what it holds, cannot be destroyed', () => {
  const { scene, source, prefab, mesh } = lampScene();
  const lamp = scene.instantiate(prefab);
  scene.destroyNode(source);
  expect(codeOf(() => prefabsOf(scene).destroy(prefab))).toBe('IN_USE');
  scene.destroyNode(lamp);
  expect(codeOf(() => scene.meshes.destroy(mesh))).toBe('IN_USE');
  prefabsOf(scene).destroy(prefab);
  expect(codeOf(() => scene.meshes.destroy(mesh))).toBe(null);
});

test('a change cannot be undone under an instance that was made outside the history since', () => {
  const { scene, source, prefab, at, names, publish } = lampScene();
  scene.destroyNode(at(source, 'Post'));
  historyOf(scene).transaction(publish);
  const lamp = scene.instantiate(prefab);
  expect(codeOf(() => historyOf(scene).undo())).toBe('CONFLICT');
  scene.destroyNode(lamp);
  historyOf(scene).undo();
  expect(names(scene.instantiate(prefab))).toEqual(['Post', 'Head']);
});

describe('nested', () => {
  /** A street of two lamps, whose right post is red, and a town of that street and a lamp. */
  function townScene() {
    const built = lampScene();
    const { scene, prefab, at } = built;
    const streetSource = scene.createNode({ name: 'Street' });
    for (const name of ['Left', 'Right']) scene.instantiate(prefab, { parent: streetSource, name });
    scene.setColor(at(streetSource, 'Right/Post'), RED);
    const street = prefabsOf(scene).create({ from: streetSource });
    const townSource = scene.createNode({ name: 'Town' });
    scene.instantiate(street, { parent: townSource });
    scene.instantiate(prefab, { parent: townSource });
    const town = prefabsOf(scene).create({ from: townSource });
    for (const node of [streetSource, townSource]) scene.destroyNode(node);
    return { ...built, street, town };
  }
  const POSTS = ['Street/Left/Post', 'Street/Right/Post', 'Lamp/Post'];

  test('a change goes out through every level once, and the overrides of each level hold', () => {
    const { scene, source, town, at, names, publish } = townScene();
    const before = scene.instantiate(town);
    scene.setScale(at(before, 'Lamp/Post'), [3, 3, 3]);
    scene.setColor(at(source, 'Post'), [0, 1, 0, 1]);
    scene.setScale(at(source, 'Post'), [2, 2, 2]);
    scene.createNode({ name: 'Base', parent: source });
    publish();
    const after = scene.instantiate(town);
    for (const root of [before, after]) {
      expect(POSTS.map((path) => scene.getColor(at(root, path))[1])).toEqual([1, 0, 1]);
      expect(POSTS.map((path) => scene.getScale(at(root, path))[0])).toEqual([2, 2, root === before ? 3 : 2]);
      for (const path of ['Street/Left', 'Lamp']) expect(names(at(root, path))).toEqual(['Post', 'Head', 'Base']);
    }
  });

  test('a prefab that would hold itself is refused, and nothing changes', () => {
    const { scene, source, prefab, town, names, publish } = townScene();
    const lamp = scene.instantiate(prefab);
    scene.instantiate(town, { parent: source });
    const { nodeCount } = scene;
    expect(codeOf(publish)).toBe('CYCLE');
    expect([scene.nodeCount, names(lamp), prefabsOf(scene).get(prefab).nodeCount]).toEqual([
      nodeCount,
      ['Post', 'Head'],
      4,
    ]);
  });

  test('one undo takes a change back from every level', () => {
    const { scene, source, town, at, publish } = townScene();
    const old = scene.instantiate(town);
    const posts = POSTS.map((path) => at(old, path));
    scene.destroyNode(at(source, 'Post'));
    historyOf(scene).transaction(publish);
    expect(posts.map((post) => scene.has(post))).toEqual([false, false, false]);
    historyOf(scene).undo();
    expect(POSTS.map((path) => at(old, path))).toEqual(posts);
    expect(scene.getColor(at(scene.instantiate(town), 'Street/Right/Post'))).toEqual(RED);
  });
});

test('a prefab 50,000 deep is made, instantiated and changed', () => {
  const { scene } = cubeScene();
  const source = scene.createNode();
  let leaf = source;
  for (let i = 0; i < 50_000; i++) leaf = scene.createNode({ parent: leaf, position: [1, 0, 0] });
  tagsOf(scene).add(leaf, 'leaf');
  const prefab = prefabsOf(scene).create({ from: source });
  scene.instantiate(prefab);
  scene.setPosition(leaf, [2, 0, 0]);
  prefabsOf(scene).set(prefab, { from: source });
  expect(Array.from(tagsOf(scene).nodes('leaf'), (node) => scene.getWorldPosition(node)[0])).toEqual([50_001, 50_001]);
});

describe.each([
  ['as it is', (scene) => scene],
  ['saved and loaded', async (scene) => loadScene(await saveScene(scene))],
])('a reference to a destroyed node reads as none, in a scene %s', (_, route) => {
  const FIELDS = { target: 'node', range: 'number' };

  /** A turret whose gun aims at `Sight`, or at nothing, and an instance of it. */
  function turrets(aims) {
    const scene = new Scene();
    const source = scene.createNode({ name: 'Source' });
    const [gun, sight] = ['Gun', 'Sight', 'Mast'].map((name) => scene.createNode({ name, parent: source }));
    defineComponent(scene, 'aim', FIELDS).set(gun, { target: aims ? sight : null });
    scene.instantiate(prefabsOf(scene).create({ from: source }), { name: 'Turret' });
    return scene;
  }
  const aim = (scene, path, changes) => defineComponent(scene, 'aim', FIELDS).update(scene.find(path), changes);
  const aimOf = (scene) => defineComponent(scene, 'aim', FIELDS).get(scene.find('Turret/Gun'));
  const publish = (scene) => prefabsOf(scene).set(prefabsOf(scene).handles()[0], { from: scene.find('Source') });
  const overridden = (scene) => Array.from(prefabsOf(scene).getOverrides(scene.find('Turret')), ({ field }) => field);

  test.each([
    [true, ['target']],
    [false, []],
  ])('where the prefab aims at something: %s', async (aims, expected) => {
    const before = turrets(aims);
    aim(before, 'Turret/Gun', { target: before.createNode({ name: 'Enemy' }) });
    before.destroyNode(before.find('Enemy'));
    const scene = await route(before);
    expect(overridden(scene)).toEqual(expected);
    aim(scene, 'Source/Gun', { target: scene.find('Source/Mast') });
    publish(scene);
    expect(aimOf(scene).target === scene.find('Turret/Mast')).toBe(!aims);
  });

  test('a node that the instance lost is no override of what refers to it, after any number of changes', async () => {
    const before = turrets(true);
    before.destroyNode(before.find('Turret/Sight'));
    publish(before);
    expect(overridden(await route(before))).toEqual(['children']);
  });

  test('an override that a change has found holds, though its node is gone', async () => {
    const before = turrets(false);
    aim(before, 'Turret/Gun', { target: before.createNode({ name: 'Enemy' }) });
    publish(before);
    before.destroyNode(before.find('Enemy'));
    const scene = await route(before);
    aim(scene, 'Source/Gun', { target: scene.find('Source/Mast') });
    publish(scene);
    expect([overridden(scene), scene.has(aimOf(scene).target)]).toEqual([['target'], false]);
  });

  test('a change of other fields leaves the reference for an undo to make whole', async () => {
    const scene = await route(turrets(true));
    const enemy = scene.createNode();
    aim(scene, 'Turret/Gun', { target: enemy });
    historyOf(scene).transaction(() => scene.destroyNode(enemy));
    aim(scene, 'Source/Gun', { range: 9 });
    publish(scene);
    historyOf(scene).undo();
    expect(aimOf(scene)).toEqual({ target: enemy, range: 9 });
  });
});

test.each([
  ['parent', ['position', 'quaternion', 'scale']],
  ['copyPosition', ['position']],
  ['copyRotation', ['quaternion']],
  ['lookAt', ['quaternion']],
  ['copyScale', ['scale']],
])('the pose that a %s constraint sets is no override, and goes with the constraint', (rule, driven) => {
  const { scene, prefab, at, overrides } = lampScene();
  const target = scene.createNode({ position: [7, 8, 9], quaternion: [1, 0, 0, 0], scale: [2, 3, 4] });
  const lamp = scene.instantiate(prefab);
  const head = at(lamp, 'Head');
  const poseOf = () => [scene.getPosition(head), scene.getQuaternion(head), scene.getScale(head)];
  const atRest = poseOf();
  scene.setLocalMatrix(head, [0, 5, 0, 0, -5, 0, 0, 0, 0, 0, 5, 0, 1, 1, 1, 1]);
  constraintsOf(scene).set(head, { [rule]: target });
  scene.update();
  const constrained = poseOf();
  const free = ['position', 'quaternion', 'scale'].filter((field) => !driven.includes(field));
  expect(overrides(lamp)).toEqual(['Head helio.constraint null', ...free.map((field) => `Head null ${field}`)]);
  expect(poseOf()).toEqual(constrained);
  prefabsOf(scene).revert(lamp);
  expect([poseOf(), overrides(lamp)]).toEqual([atRest, []]);
});
