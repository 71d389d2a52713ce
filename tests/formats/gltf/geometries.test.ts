import { loadGltf } from 'helio-scene/gltf';
import { expect, test } from 'vitest';
import { GltfBuilder } from '../../support/gltf-builder.ts';

/** Vertex `i` is at x = `i`. */
const row = (count) => Array.from({ length: count * 3 }, (_, i) => (i % 3 === 0 ? i / 3 : 0));

const drawnXs = ({ positions, indices, vertexCount, origin }) =>
  Array.from(indices ?? Array(vertexCount).keys(), (vertex) => positions[vertex * 3] + origin[0]);

// The lists follow the specification's definition of each topology type.
test.each([
  [0, 'points', [0, 1, 2, 3, 4, 5]],
  [1, 'lines', [0, 1, 2, 3, 4, 5]],
  [2, 'lines', [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0]],
  [3, 'lines', [0, 1, 1, 2, 2, 3, 3, 4, 4, 5]],
  [4, 'triangles', [0, 1, 2, 3, 4, 5]],
  [5, 'triangles', [0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4]],
  [6, 'triangles', [1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0]],
])('mode %i becomes a list of %s, with indices and without', async (mode, topology, corners) => {
  const file = new GltfBuilder();
  file.show(
    { mode, attributes: { POSITION: file.positions(row(6)) } },
    { mode, attributes: { POSITION: file.positions(row(6)) }, indices: file.indices([5, 4, 3, 2, 1, 0]) },
  );
  const asset = await loadGltf(file.glb());
  const [plain, indexed] = asset.content.geometries;
  expect([plain.topology, indexed.topology]).toEqual([topology, topology]);
  expect(drawnXs(plain)).toEqual(corners);
  expect(drawnXs(indexed)).toEqual(corners.map((corner) => 5 - corner));
  expect(asset.warnings).toEqual([]);
});

test.each([
  [4, 5, [0, 1, 2]],
  [1, 3, [0, 1]],
  [5, 2, []],
  [6, 1, []],
  [2, 1, []],
])('mode %i with %i vertices draws what is whole, and warns', async (mode, count, corners) => {
  const file = new GltfBuilder();
  const asset = await loadGltf(file.show({ mode, attributes: { POSITION: file.positions(row(count)) } }).glb());
  expect(drawnXs(asset.content.geometries[0])).toEqual(corners);
  expect(asset.warnings).toEqual([expect.stringContaining('/meshes/0/primitives/0: vertices that complete no')]);
});

test('primitives with the same accessors and mode share a geometry, whatever their mesh or material', async () => {
  const file = new GltfBuilder();
  const attributes = { POSITION: file.positions() };
  file.show({ attributes }, { attributes, mode: 0 }).show({ attributes, material: file.add('materials', {}), mode: 4 });
  const { meshes, geometries } = (await loadGltf(file.glb())).content;
  expect(geometries).toHaveLength(2);
  expect(meshes.map(({ primitives }) => primitives.map(({ geometry }) => geometry))).toEqual([[0, 1], [0]]);
});

test('primitives that draw from one pool of vertices each keep only their own', async () => {
  const parts = 5000;
  const file = new GltfBuilder();
  const attributes = { POSITION: file.positions(row(parts * 3)), NORMAL: file.positions(row(parts * 3)) };
  for (let i = 0; i < parts; i++) file.show({ attributes, indices: file.indices([3 * i + 2, 3 * i, 3 * i + 1]) });
  const { geometries } = (await loadGltf(file.glb())).content;
  expect(geometries.map((geometry) => geometry.vertexCount)).toEqual(Array(parts).fill(3));
  expect(drawnXs(geometries[1000])).toEqual([3002, 3000, 3001]);
  const { normals, indices } = geometries[1000];
  expect(Array.from(indices, (vertex) => normals[vertex * 3])).toEqual([3002, 3000, 3001]);
});

test('normals may be absent, and a primitive with no positions is skipped with a warning', async () => {
  const asset = await loadGltf(new GltfBuilder().show({ attributes: {} }, {}).glb());
  expect(asset.content.meshes[0].primitives).toHaveLength(1);
  expect(asset.content.geometries[0].normals).toBeNull();
  expect(asset.warnings).toEqual([expect.stringContaining('no POSITION')]);
});
