import { boxGeometry } from 'helio-scene';
import { getDraws } from 'helio-scene/queries';
import { expect, test } from 'vitest';
import { codeOf, cubeScene, from, seen, squareView } from '../support/cube-scene.ts';

test('a node is drawn once its resources are ready, and no longer when one fails', () => {
  const { scene } = cubeScene();
  const geometry = scene.geometries.reserve();
  const node = scene.createNode({ mesh: scene.meshes.create({ primitives: [{ geometry }] }), position: [0, 0, -5] });
  const view = squareView(scene);
  const state = () => [scene.geometries.getState(geometry), getDraws(view).length, scene.raycast(from(0, 0))?.node];
  expect(state()).toEqual(['pending', 0, undefined]);
  expect(codeOf(() => scene.geometries.get(geometry))).toBe('NOT_READY');
  scene.geometries.set(geometry, boxGeometry());
  expect(state()).toEqual(['ready', 1, node]);
  scene.geometries.fail(geometry, '404');
  expect(state()).toEqual(['failed', 0, undefined]);
});

test('new vertices reach the bounds, the index and the rays of every user', () => {
  const { scene, geometry, cube } = cubeScene();
  const nodes = [cube([20, 0, -5]), cube([-20, 0, -5])];
  const view = squareView(scene);
  expect([seen(view), scene.raycast(from(1, 0))]).toEqual([[], null]);
  scene.geometries.update(geometry, { positions: boxGeometry({ width: 39 }).positions });
  expect(seen(view)).toEqual(nodes);
  expect(scene.raycast(from(1, 0))).toMatchObject({ node: nodes[0], distance: 14.5 });
  expect(scene.getWorldBounds(null)).toEqual({ min: [-39.5, -0.5, -5.5], max: [39.5, 0.5, -4.5] });
});

test('a changed material moves its users to another pass, and keeps its other fields', () => {
  const { scene, material, cube } = cubeScene();
  cube([0, 0, -5]);
  const view = squareView(scene);
  scene.materials.update(material, { roughness: 0.25 });
  expect(getDraws(view)).toMatchObject([{ pass: 'opaque' }]);
  scene.materials.update(material, { alphaMode: 'blend', roughness: undefined });
  expect(getDraws(view)).toMatchObject([{ pass: 'blended', material }]);
  expect(scene.materials.get(material).roughness).toBe(0.25);
});

test('a resource can be destroyed only after all its users', () => {
  const { scene, geometry, mesh, cube } = cubeScene();
  const node = cube();
  expect(codeOf(() => scene.meshes.destroy(mesh))).toBe('IN_USE');
  scene.setMesh(node, null);
  expect(codeOf(() => scene.geometries.destroy(geometry))).toBe('IN_USE');
  scene.meshes.destroy(mesh);
  scene.geometries.destroy(geometry);
  expect([scene.meshes.count, scene.geometries.handles()]).toEqual([0, []]);
});

test('a geometry copies what it is given', () => {
  const { scene, meshOf } = cubeScene();
  const positions = new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]);
  scene.createNode({ mesh: meshOf({}, { positions }) });
  positions.fill(7);
  expect(scene.raycast(from(0.25, 0.25)).distance).toBe(10);
});
