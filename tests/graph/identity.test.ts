import fc from 'fast-check';
import { Scene } from 'helio-scene';
import { getDraws } from 'helio-scene/queries';
import { expect, test } from 'vitest';
import { codeOf, cubeScene, KERNELS, seen, squareView } from '../support/cube-scene.ts';

test.each(KERNELS)('no handle comes twice, however often its place is reused, and each works (%s)', (kernels) => {
  const { scene, cube } = cubeScene(kernels);
  const view = squareView(scene);
  const handles = [];
  for (let i = 0; i < 2000; i++) {
    const node = cube([0, 0, 5]);
    scene.setPositions(new Int32Array(16).fill(node), new Float64Array(48).fill(-5));
    if (i % 25 === 0) {
      expect(seen(view)).toEqual([node]);
      expect(getDraws(view)[0].nodes[0]).toBe(node);
      expect(scene.findById(scene.getId(node))).toBe(node);
      expect(handles.filter((old) => scene.has(old))).toEqual([]);
    }
    handles.push(node);
    scene.destroyNode(node);
  }
  expect(new Set(handles).size).toBe(2000);
  expect(handles.filter((node) => node === 0 || node === -1 || (node | 0) !== node)).toEqual([]);
  expect(new Set(handles.map((node) => codeOf(() => scene.getName(node))))).toEqual(new Set(['STALE_HANDLE']));
});

test('no resource handle comes twice', () => {
  const scene = new Scene();
  const handles = Array.from({ length: 1000 }, () => {
    const material = scene.materials.create({});
    scene.materials.destroy(material);
    return material;
  });
  scene.materials.create({});
  expect(new Set(handles).size).toBe(1000);
  expect(handles.filter((old) => scene.materials.has(old))).toEqual([]);
});

test('has is false for anything that is no node', () => {
  const scene = new Scene();
  const node = scene.createNode();
  for (const value of [0, -1, Number.NaN, node + 0.5, node + 2 ** 32, `${node}`, null, undefined, {}, [node]]) {
    expect(scene.has(value), String(value)).toBe(false);
  }
});

test('paths tell namesakes apart, and escape what would read as a separator', () => {
  const scene = new Scene();
  const parent = scene.createNode({ name: 'Car' });
  const names = ['Wheel', 'Wheel', '', 'Left/Right', 'Wheel[1]', 'Arm.L 1', '車輪', 'عجلة', '🛞'];
  const nodes = names.map((name) => scene.createNode({ name, parent }));
  expect(nodes.map((node) => scene.getName(node))).toEqual(names);
  expect(nodes.map((node) => scene.getPath(node).slice('Car/'.length))).toEqual([
    ...['Wheel', 'Wheel[1]', '[0]', 'Left\\/Right', 'Wheel\\[1]'],
    ...names.slice(5),
  ]);
  expect(scene.find('Wheel[1]', parent)).toBe(nodes[1]);
  for (const path of ['', '/', 'Car/', 'Car/Wheel[2]', 'Car/Left', 'Wheel', 'car']) expect(scene.find(path)).toBeNull();
});

test('find(getPath(node)) is the node, whatever the names, among few siblings or many', () => {
  const name = fc.oneof(
    fc.string({ unit: fc.constantFrom('/', '\\', '[', ']', '0', '1', 'a', '\n'), maxLength: 5 }),
    fc.string({ unit: 'binary', maxLength: 3 }),
    fc.constantFrom('', 'a', '__proto__', '..', '\ud800'),
  );
  const edit = fc.tuple(fc.constantFrom('add', 'add', 'add', 'add', 'rename', 'first', 'destroy'), name, fc.nat());
  const play = (edits) => {
    const scene = new Scene({ kernels: 'twin' });
    let nodes = [];
    for (const [kind, text, pick] of edits) {
      const node = nodes[pick % nodes.length];
      if (kind === 'add' || !node) nodes.push(scene.createNode({ name: text, parent: pick % 5 ? null : node }));
      else if (kind === 'rename') scene.setName(node, text);
      else if (kind === 'first') scene.setParent(node, null, { before: scene.getRoots()[0] });
      else scene.destroyNode(node);
      nodes = nodes.filter((each) => scene.has(each));
      if (nodes.length > 0 && scene.find(scene.getPath(nodes.at(-1))) !== nodes.at(-1)) return false;
    }
    return nodes.every((node) => scene.find(scene.getPath(node)) === node);
  };
  fc.assert(fc.property(fc.array(edit, { maxLength: 300, size: 'max' }), play), { seed: 1, numRuns: 50 });
});

test('an id outlasts renaming and reparenting, and goes with its node', () => {
  const scene = new Scene();
  const [given, generated] = [scene.createNode({ id: 'door' }), scene.createNode()];
  const id = scene.getId(generated);
  scene.setName(generated, 'other');
  scene.setParent(given, generated);
  scene.update();
  expect([scene.getId(given), scene.getId(generated)]).toEqual(['door', id]);
  expect([scene.findById('door'), scene.findById(id)]).toEqual([given, generated]);

  scene.destroyNode(generated);
  scene.createNode();
  expect([scene.findById('door'), scene.findById(id)]).toEqual([null, null]);
  const again = scene.createNode({ id });
  expect(scene.findById(id)).toBe(again);
});

test('two scenes generate different ids', () => {
  const [a, b] = [new Scene(), new Scene()].map((scene) => scene.getId(scene.createNode()));
  expect(a).not.toBe(b);
});
