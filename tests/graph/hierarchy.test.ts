import { Scene } from 'helio-scene';
import { chunksOf } from 'helio-scene/chunks';
import { cloneNode } from 'helio-scene/edit';
import { describe, expect, test } from 'vitest';
import { codeOf, cubeScene, from, KERNELS, seen, squareView } from '../support/cube-scene.ts';

function family(count) {
  const scene = new Scene();
  const parent = scene.createNode();
  return { scene, parent, children: Array.from({ length: count }, () => scene.createNode({ parent })) };
}

test('children keep their order, and before reorders them', () => {
  const { scene, parent, children } = family(4);
  const [a, b, c, d] = children;
  scene.setParent(d, parent, { before: a });
  scene.setParent(a, parent);
  scene.setParent(b, parent, { before: b });
  expect(scene.getChildren(parent)).toEqual([d, b, c, a]);
  scene.setParent(c, null, { before: parent });
  expect(scene.getRoots()).toEqual([c, parent]);
});

test('a walk that destroys the children it meets visits each once', () => {
  const { scene, parent, children } = family(4);
  const visited = [];
  for (const child of scene.getChildren(parent)) {
    visited.push(child);
    if (children.indexOf(child) < 2) scene.destroyNode(child);
  }
  expect(visited).toEqual(children);
  expect(scene.getChildren(parent)).toEqual(children.slice(2));
});

test('destroying a node takes its subtree and their components, and leaves the resources', () => {
  const { scene, cube, mesh } = cubeScene();
  const top = scene.createNode({ camera: {} });
  const leaf = cube([0, 0, 0], { parent: cube([0, 0, 0], { parent: top }), light: { type: 'point' } });
  chunksOf(scene).set(leaf, {});
  scene.destroyNode(top);
  const counts = [scene.meshRenderers, scene.cameras, scene.lights, chunksOf(scene)].map(({ count }) => count);
  expect([scene.nodeCount, ...counts]).toEqual([0, 0, 0, 0, 0]);
  expect([scene.has(leaf), scene.meshes.has(mesh)]).toEqual([false, true]);
});

test('visibility is inherited, through reparenting too, and hidden meshes count in the bounds', () => {
  const { scene, cube } = cubeScene();
  const hidden = scene.createNode({ visible: false });
  const node = cube([3, 0, 0], { parent: hidden });
  expect([scene.getVisible(node), scene.isVisible(node)]).toEqual([true, false]);
  expect(scene.getWorldBounds(hidden)).toEqual({ min: [2.5, -0.5, -0.5], max: [3.5, 0.5, 0.5] });
  scene.setParent(node, null);
  expect(scene.isVisible(node)).toBe(true);
  expect(scene.getWorldBounds(hidden)).toBeNull();
});

describe.each(KERNELS)('%s', (kernels) => {
  test.each([0, 100])('a node may be put under a later one before the first update, among %d others', (others) => {
    const { scene, cube } = cubeScene(kernels);
    const node = cube([1, 0, 0]);
    for (let i = 0; i < others; i++) scene.createNode();
    scene.setParent(node, scene.createNode({ position: [0, 0, -5] }));
    expect(seen(squareView(scene))).toEqual([node]);
    expect(scene.getWorldPosition(node)).toEqual([1, 0, -5]);
  });

  test('a chain 1,000,000 deep updates, is culled, is explained and is destroyed', () => {
    const { scene, mesh } = cubeScene(kernels);
    const position = [1, 0, 0];
    const root = scene.createNode({ position });
    let leaf = root;
    for (let depth = 2; depth <= 1e6; depth++) {
      leaf = scene.createNode({ parent: leaf, position, mesh: depth % 1000 === 0 ? mesh : null });
    }
    expect(scene.getWorldPosition(leaf)).toEqual([1e6, 0, 0]);
    expect(scene.update().transformsUpdated).toBe(1e6);
    const view = squareView(scene, { position: [1e6, 0, 10] });
    expect(seen(view)).toEqual([leaf]);
    expect(scene.raycast(from(1e6, 0))).toMatchObject({ node: leaf, distance: 9.5 });
    expect(scene.getWorldBounds(root)).toEqual({ min: [999.5, -0.5, -0.5], max: [1e6 + 0.5, 0.5, 0.5] });

    scene.setVisible(root, false);
    expect(seen(view)).toEqual([]);
    const { reason, evidence, message } = view.explain(leaf);
    expect([reason, evidence.culprit]).toEqual(['ancestor-hidden', root]);
    expect(message.length).toBeLessThan(500);

    scene.destroyNode(root);
    expect([scene.nodeCount, scene.has(leaf)]).toEqual([0, false]);
    expect(seen(view)).toEqual([]);
    scene.dispose();
  });

  // A step that cost the depth would make these five billion steps, and the test would never end.
  test('a chain of 100,000 may be linked leaf first, read at every node, and cloned', () => {
    const { scene, mesh } = cubeScene(kernels);
    const nodes = Array.from({ length: 1e5 }, () => scene.createNode({ position: [1, 0, 0], mesh }));
    for (let i = 1; i < nodes.length; i++) scene.setParent(nodes[i - 1], nodes[i]);
    const misplaced = (shift) => nodes.filter((node, i) => scene.getWorldPosition(node)[0] !== 1e5 - i + shift);
    expect(misplaced(0)).toEqual([]);
    scene.update();
    scene.setPosition(nodes.at(-1), [3, 0, 0]);
    expect(misplaced(2)).toEqual([]);
    expect(nodes.filter((node, i) => i % 16 === 0 && scene.getWorldBounds(node).max[0] !== 1e5 + 2.5)).toEqual([]);
    expect(scene.find(scene.getPath(nodes[0]))).toBe(nodes[0]);
    expect(codeOf(() => scene.setParent(nodes.at(-1), nodes[0]))).toBe('CYCLE');
    const copy = cloneNode(scene, nodes.at(-1), { position: [0, 7, 0] });
    expect([scene.nodeCount, scene.getWorldBounds(copy).max]).toEqual([2e5, [1e5 - 0.5, 7.5, 0.5]]);
    scene.dispose();
  });
});
