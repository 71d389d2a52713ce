import { raycastAll, raycastAny } from 'helio-scene/queries';
import { planeGeometry, sphereGeometry } from 'helio-scene/shapes';
import { describe, expect, test } from 'vitest';
import { codeOf, cubeScene, expectNear, from, seen, squareView, turn } from '../support/cube-scene.ts';

const FACING_Z = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] };

test('drawing, picking, rays and explain share one rule for what is hidden', () => {
  const { scene, cube } = cubeScene();
  const parent = scene.createNode();
  const [a, b] = [cube([0, 0, 0], { parent }), cube([0, 0, -5])];
  const view = squareView(scene, { position: [0.1, 0.2, 10] });
  scene.setVisible(parent, false);
  expect(scene.raycast(from(0.1, 0.2))).toMatchObject({ node: b, distance: 14.5 });
  expect(scene.raycast(from(0.1, 0.2), { hidden: true })).toMatchObject({ node: a, distance: 9.5 });
  expect([seen(view), view.pick(500, 500).node, view.explain(a).drawn]).toEqual([[b], b, false]);
});

test('a hit tells the point, the normal, the primitive and the triangle, in world units', () => {
  const { scene, geometry } = cubeScene();
  const fan = scene.geometries.create({ positions: [5, 0, 1, 6, 0, 1, 5, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 1] });
  const mesh = scene.meshes.create({ primitives: [{ geometry }, { geometry: fan }] });
  const node = scene.createNode({ mesh, scale: [3, 1, 4] });
  // The second triangle now lies in the plane 4x + 3z = 12.
  const hit = scene.raycast({ origin: [0.75, 0.25, 10], direction: [0, 0, -50] });
  expect(hit).toMatchObject({ node, primitive: 1, triangle: 1, instance: 0 });
  expectNear([hit.distance, ...hit.point, ...hit.normal], [7, 0.75, 0.25, 3, 0.8, 0, 0.6], 1e-12);
});

test('all gives one hit a node, nearest first; any gives one of those; near and far cut the ray', () => {
  const { scene, cube } = cubeScene();
  const nodes = [-4, 0, -8].map((z) => cube([0, 0, z]));
  const distances = (ray, options) => raycastAll(scene, { ...from(0, 0), ...ray }, options).map((hit) => hit.distance);
  expect(distances({}, { backFaces: true })).toEqual([9.5, 13.5, 17.5]);
  expect(distances({ near: 10, far: 13.5 })).toEqual([13.5]);
  expect(distances({ near: 10, far: 13 }, { backFaces: true })).toEqual([10.5]);
  expect(nodes).toContain(raycastAny(scene, from(0, 0)).node);
  expect(raycastAny(scene, from(1, 0))).toBeNull();
});

test.each([
  [[1, 1, 1], true],
  [[-1, 1, 1], true],
  [[1, 1, -1], false],
  [[-1, -1, -1], false],
  [[1, 1, 0], true],
])('under the scale %j a single-sided face is hit from +Z: %s', (scale, hits) => {
  const { scene, meshOf } = cubeScene();
  const node = scene.createNode({ mesh: meshOf({}, FACING_Z), parent: scene.createNode({ scale }) });
  const ray = from(0.2 * scale[0], 0.2 * scale[1]);
  expect(scene.raycast(ray) !== null).toBe(hits);
  expect(scene.raycast(ray, { backFaces: true }).normal).toEqual([0, 0, 1]);
  scene.setMesh(node, meshOf({ doubleSided: true }, FACING_Z));
  expect(scene.raycast(ray).distance).toBe(10);
});

test('no ray slips between the triangles of a mesh, through an edge or a vertex', () => {
  const { scene, meshOf } = cubeScene();
  const shape = sphereGeometry({ radius: 1, segments: 24 });
  scene.createNode({ mesh: meshOf({}, shape) });
  for (let at = 0; at < shape.positions.length; at += 3) {
    const vertex = Array.from(shape.positions.slice(at, at + 3));
    const hit = scene.raycast({ origin: vertex.map((value) => value * 3), direction: vertex.map((value) => -value) });
    expect(hit.distance).toBeCloseTo(2, 5);
  }
});

test('a ray opens the boxes on its way, and stops at the first hit', () => {
  const { scene, cube } = cubeScene();
  for (let i = 0; i < 8000; i++) cube([(i % 20) * 2, (Math.floor(i / 20) % 20) * 2, Math.floor(i / 400) * -2]);
  let asked = 0;
  expect(scene.raycast(from(10, 10), { filter: () => ++asked > 0 }).distance).toBe(9.5);
  expect(asked).toBe(1);
});

test('layers, a filter and pickable leave nodes out', () => {
  const { scene, cube } = cubeScene();
  cube([0, 0, 0], { pickable: false });
  const [a, b, c] = [1, 2 ** 31, 3].map((layers, i) => cube([0, 0, -2 - 2 * i], { layers }));
  const options = [{}, { layers: 1 << 31 }, { layers: 1, filter: (node) => node !== a }, { layers: 4 }];
  expect(options.map((each) => scene.raycast(from(0, 0), each)?.node)).toEqual([a, b, c, undefined]);
});

test('a filter may read and query the scene, but not edit or update it', () => {
  const { scene, cube } = cubeScene();
  const nodes = [0, -2, -4].map((z) => cube([0, 0, z]));
  const isNotFirst = (node) => scene.raycast(from(0, 0)).node !== node && scene.getWorldPosition(node)[2] < 1;
  expect(scene.raycast(from(0, 0), { filter: isNotFirst }).node).toBe(nodes[1]);
  for (const filter of [
    (node) => scene.setPosition(node, [0, 0, 1]),
    (node) => scene.destroyNode(node),
    () => scene.update(),
  ]) {
    expect(codeOf(() => scene.raycast(from(0, 0), { filter }))).toBe('INVALID_ARGUMENT');
  }
});

test('the ground is hit at a slant on the surface of the Earth, to a micrometre', () => {
  const { scene, meshOf } = cubeScene();
  const mesh = meshOf({}, planeGeometry({ width: 100, depth: 100 }));
  scene.createNode({ mesh, position: [0, 6378137.001, 0], quaternion: turn([0, 1, 0], 30) });
  expect(scene.raycast({ origin: [0, 6378140.001, 0], direction: [4, -3, 0] }).distance).toBeCloseTo(5, 6);
});

describe('lines and points', () => {
  function drawing(topology, positions, scale = [1, 1, 1]) {
    const { scene, meshOf } = cubeScene();
    const node = scene.createNode({ mesh: meshOf({}, { topology, positions }), parent: scene.createNode({ scale }) });
    return { scene, node };
  }

  test.each([[[10, 10, 10]], [[0.1, 0.1, 0.1]], [[10, 1, 1]]])('a tolerance is in world units, under %j', (scale) => {
    for (const { scene } of [drawing('lines', [-1, 0, 0, 1, 0, 0], scale), drawing('points', [0, 0, 0], scale)]) {
      const hit = scene.raycast(from(0, 0.05, 20), { tolerance: 0.1 });
      expect(hit).toMatchObject({ distance: 20, point: [0, 0, 0], normal: [0, 0, 1] });
      expect(scene.raycast(from(0, 0.5, 20), { tolerance: 0.1 })).toBeNull();
    }
  });

  test.each([
    [{}, 1],
    [{}, 1000],
    [{ projection: 'orthographic', height: 7 }, 1000],
  ])('a tolerance in pixels holds for the camera %j at the distance %d', (camera, distance) => {
    const { scene, node } = drawing('lines', [-1, 0, -distance, 1, 0, -distance]);
    const view = squareView(scene, camera);
    expect([view.pick(500, 502.9)?.node, view.pick(500, 503.1)]).toEqual([node, null]);
    expect([7, 9].map((pixelTolerance) => view.pick(500, 492, { pixelTolerance })?.node)).toEqual([undefined, node]);
  });

  test('a line that runs into the distance is picked where it is nearest in the picture', () => {
    // It is 25 pixels off the centre at its near end, where it is nearest to the ray, and 0.3 at its far end.
    const { scene } = drawing('lines', [0.05, 0, -1, 0.06, 0, -100]);
    expectNear(squareView(scene).pick(500, 500).point, [0.06, 0, -100]);
  });

  test('a line is hit by its part between near and far, wherever it is nearest to the ray', () => {
    const { scene } = drawing('lines', [0.08, 0, 0, -0.08, 0, -16]);
    const cast = (range) => scene.raycast({ ...from(0, 0, 0), ...range }, { tolerance: 0.05 })?.distance ?? -1;
    expectNear([{}, { far: 4 }, { far: 2 }, { near: 12 }, { near: 14 }].map(cast), [8, 4, -1, 12, -1]);
  });

  test('a line along the ray is hit where it begins', () => {
    const { scene } = drawing('lines', [3, 3, 3, 1, 1, 1]);
    const ray = { origin: [0, 0, 0], direction: [1, 1, 1] };
    expectNear(scene.raycast(ray, { tolerance: 0.01 }).point, [1, 1, 1]);
    expect(scene.raycast({ ...ray, near: 2 }, { tolerance: 0.01 }).distance).toBeCloseTo(2, 12);
  });
});
