import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { boxGeometry, Scene } from 'helio-scene';
import { defineComponent, tagsOf } from 'helio-scene/components';
import { exportGlb } from 'helio-scene/export';
import { loadGltf } from 'helio-scene/gltf';
import { quaternionFromEuler } from 'helio-scene/math';
import { describe, expect, test } from 'vitest';
import { folderOf } from '../../../support/cli-folder.ts';
import { GltfBuilder, splitGlb } from '../../../support/gltf-builder.ts';
import { expectNear, roundTrip } from '../../../support/gltf-export.ts';
import { refusal } from '../../../support/gltf-refusal.ts';

const cubeIn = (scene) => scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boxGeometry()) }] });

test('an empty scene is a valid file', async () => {
  expect((await roundTrip(new Scene())).scene.nodeCount).toBe(1);
});

test('names, ids, metadata, order, visibility and doubles survive', async () => {
  const original = new Scene();
  const metadata = JSON.parse('{"__proto__": {"a": [1]}, "note": "</script>"}');
  const top = original.createNode({ name: 'a/b "c"', id: 'top', metadata, position: [8178659.123, 1e-7, 0] });
  const [late, early] = [true, false].map((visible) => original.createNode({ name: 'Wheel', parent: top, visible }));
  original.setParent(late, null);
  original.setParent(late, top);
  const { scene, twin, warnings } = await roundTrip(original);
  expect([scene.getName(twin(top)), scene.getPosition(twin(top))]).toEqual(['a/b "c"', [8178659.123, 1e-7, 0]]);
  expect(JSON.stringify(scene.metadata.get(twin(top)))).toBe(JSON.stringify(metadata));
  expect(scene.getChildren(twin(top))).toEqual([twin(early), twin(late)]);
  expect([scene.getVisible(twin(early)), scene.getVisible(twin(late)), warnings]).toEqual([false, true, []]);
  expect(splitGlb(await exportGlb(original, { ids: false })).json.nodes[1].extras).toBeUndefined();
});

test('any affine matrix, sheared, mirrored or flat, is written as valid nodes with the same world matrix', async () => {
  const number = fc.oneof(
    fc.constantFrom(0, 1, -1),
    fc.integer({ min: -5000, max: 5000 }).map((n) => n / 997),
  );
  const matrices = fc.sample(fc.array(number, { minLength: 12, maxLength: 12 }), { seed: 7, numRuns: 300 });
  const original = new Scene();
  const leaves = matrices.map((m) => {
    const parent = original.createNode();
    original.setLocalMatrix(
      parent,
      [0, 3, 6, 9].flatMap((at) => [...m.slice(at, at + 3), +(at === 9)]),
    );
    return original.createNode({ parent, position: [1, 2, 3] });
  });
  const { scene, twin } = await roundTrip(original);
  for (const leaf of leaves) expectNear(scene.getWorldMatrix(twin(leaf)), original.getWorldMatrix(leaf), 1e-12);
});

describe('a subtree', () => {
  const original = new Scene();
  const parent = original.createNode({ scale: [2, 1, 1], position: [10, 0, 0] });
  const turned = original.createNode({ parent, quaternion: quaternionFromEuler([0, 0, Math.PI / 4]) });
  const root = original.createNode({ parent: turned, position: [1, 0, 0], mesh: cubeIn(original) });
  original.createNode({ mesh: cubeIn(original) });

  test.each([
    ['world', [10 + Math.SQRT2, Math.SQRT1_2, 0]],
    ['local', [1, 0, 0]],
  ])('in %s space takes only what it uses', async (space, position) => {
    const { scene, twin, json } = await roundTrip(original, { root, space });
    expectNear(scene.getWorldPosition(twin(root)), position, 1e-12);
    expect([json.meshes.length, twin(parent)]).toEqual([1, undefined]);
  });
});

test('a chain 100,000 deep exports, and its leaf is at exactly 100000', async () => {
  const original = new Scene();
  let leaf = null;
  for (let i = 0; i < 100_000; i++) leaf = original.createNode({ parent: leaf, position: [1, 0, 0], name: 'link' });
  tagsOf(original).add(leaf, 'leaf');
  const scene = new Scene();
  scene.instantiate(await loadGltf(await exportGlb(original, { onWarning() {} })));
  const found = scene.find(`model${'/link'.repeat(100_000)}`);
  expect(scene.getWorldPosition(found)).toEqual([100_000, 0, 0]);
});

test('cameras and lights survive, and the chosen camera is listed first', async () => {
  const original = new Scene();
  const wide = original.createNode({ camera: { fovY: 1 } });
  const plan = original.createNode({ camera: { projection: 'orthographic', height: 4, aspect: 2, far: 9 } });
  const spot = original.createNode({
    light: { type: 'spot', color: [4, 2, 0], intensity: 3, range: 5, innerAngle: 1, outerAngle: 1 },
  });
  const { scene, twin, json } = await roundTrip(original, { camera: plan });
  for (const node of [wide, plan]) expect(scene.cameras.get(twin(node))).toEqual(original.cameras.get(node));
  expect(json.cameras[0].orthographic).toEqual({ xmag: 4, ymag: 2, znear: 0, zfar: 9 });
  expect(scene.lights.get(twin(spot))).toMatchObject({
    color: [1, 0.5, 0],
    intensity: 12,
    range: 5,
    innerAngle: expect.closeTo(1, 5),
  });
});

test('GPU instances go back into the extension, but for one that was given more', async () => {
  const file = new GltfBuilder();
  const attributes = { TRANSLATION: file.accessor(Float32Array.of(0, 0, 0, 5, 0, 0, 10, 0, 0), 'VEC3') };
  file.node({ name: 'Trees', mesh: file.mesh(), extensions: { EXT_mesh_gpu_instancing: { attributes } } });
  const original = new Scene();
  const [first, second] = original.getChildren(
    original.find('Trees', original.instantiate(await loadGltf(file.glb()))),
  );
  original.setColor(first, [0.5, 1, 1]);
  original.metadata.set(second, { felled: true });
  const { scene, json } = await roundTrip(original);
  expect([
    json.nodes.length,
    json.accessors[json.nodes[1].extensions.EXT_mesh_gpu_instancing.attributes.SCALE].count,
  ]).toEqual([3, 2]);
  const hits = [0, 5, 10].map((x) => scene.raycast({ origin: [x + 0.1, 0.1, 1], direction: [0, 0, -1] }).node);
  expect(hits.map((node) => [scene.getColor(node)[0], scene.metadata.get(node)])).toEqual([
    [0.5, null],
    [1, { felled: true }],
    [1, null],
  ]);
});

test('what glTF cannot hold is reported once of each kind, at its first node', async () => {
  const scene = new Scene();
  const health = defineComponent(scene, 'health', { points: 'number' });
  for (const name of ['First', 'Second']) {
    const node = scene.createNode({
      name,
      mesh: cubeIn(scene),
      layers: 2,
      enabled: false,
      camera: { shift: [1, 0] },
    });
    tagsOf(scene).add(node, 'red');
    health.set(node, { points: 1 });
  }
  scene.createNode({ mesh: scene.meshes.reserve({ uri: 'far.glb' }) });
  const { warnings } = await roundTrip(scene);
  const expected = [
    "a camera's shift is left out",
    'the component "tags" is left out',
    'the component "health" is left out',
    "a mesh's layers is left out",
    'a disabled node is written as a hidden one',
  ];
  expect(warnings.toSorted()).toEqual(
    [
      ...expected.map((text) => `glTF export: "First": ${text} (and 1 more like it)`),
      'glTF export: mesh "far.glb": a mesh that is not ready is left out',
    ].sort(),
  );
});

test('the file is of the scene at the call, and can go to a path', async () => {
  const scene = new Scene();
  scene.createNode({ name: 'Kept', mesh: cubeIn(scene) });
  const path = join(folderOf({}), 'out.glb');
  const exporting = exportGlb(scene, { path });
  scene.dispose();
  expect(Buffer.from(await exporting)).toEqual(readFileSync(path));
  expect((await loadGltf(path)).content).toMatchObject({
    nodes: { names: ['Kept'] },
    geometries: [{ vertexCount: 24 }],
  });
});

test('bad arguments are refused', async () => {
  const scene = new Scene();
  const [node, gone] = [scene.createNode(), scene.createNode()];
  scene.destroyNode(gone);
  expect(await refusal(exportGlb({}))).toMatch(/^INVALID_ARGUMENT: scene/);
  expect(await refusal(exportGlb(scene, { root: gone }))).toMatch(/^STALE_HANDLE/);
  expect(await refusal(exportGlb(scene, { camera: node }))).toMatch(/^INVALID_ARGUMENT: camera/);
  expect(await refusal(exportGlb(scene, { space: 'view' }))).toMatch(/^INVALID_ARGUMENT: space/);
});
