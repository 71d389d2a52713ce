import { measureClearance } from 'helio-scene/cad';
import { cylinderGeometry, sphereGeometry } from 'helio-scene/shapes';
import { describe, expect, test } from 'vitest';
import { chain, FINE, facets, PLACES, SURVEY, wallFaces, worldPoint } from '../../support/cad-shapes.ts';
import { codeOf, cubeScene, expectNear, turn } from '../../support/cube-scene.ts';
import { dot, minus, norm, plus, Random, times } from '../../support/model-math.ts';

describe.each(PLACES)('%s', (_, levels, factor) => {
  const { scene, cube, meshOf } = cubeScene();
  const parent = chain(scene, levels);
  const at = (position, options = {}) => cube(position, { parent, ...options });
  const home = at([0, 0, 0]);
  const expectGap = (a, b, distance, ...points) => {
    const found = measureClearance(scene, a, b);
    expectNear([found.distance], [distance * factor], FINE / 100);
    expect([found.from.node, found.to.node]).toEqual([a, b]);
    expectNear([norm(minus(found.from.point, found.to.point))], [found.distance], FINE / 100);
    const ends = [found.from.point, found.to.point].slice(0, points.length);
    expectNear(
      ends.flat(),
      points.flatMap((point) => worldPoint(scene, parent, point)),
      FINE / 10,
    );
  };

  test('face to face, corner to corner, edge to edge, and a tip to a face', () => {
    expectGap(home, at([1.00003, 0.2, 0.3]), 0.00003);
    expectGap(home, at([2, 3, 3]), 3, [0.5, 0.5, 0.5], [1.5, 2.5, 2.5]);
    const ridge = at([0, 5, 0], { quaternion: turn([1, 0, 0], 45) });
    const keel = at([0.1, 7, 0.2], { quaternion: turn([0, 0, 1], 45) });
    expectGap(ridge, keel, 2 - Math.SQRT2, [0.1, 5 + Math.SQRT1_2, 0], [0.1, 7 - Math.SQRT1_2, 0]);
    const cone = at([0.1, -1.25, 0.2], { mesh: meshOf({}, cylinderGeometry({ radiusTop: 0 })) });
    expectGap(cone, home, 0.25, [0.1, -0.75, 0.2], [0.1, -0.5, 0.2]);
  });

  test('a pin in a window is as far as the nearest jamb', () => {
    const wall = at([0, 0, 0], { mesh: meshOf({}, facets(wallFaces())) });
    expectGap(wall, at([1.45, 1.5, 0], { scale: [0.5, 0.5, 4] }), 0.2);
  });

  test('parts that touch or cross are at 0', () => {
    for (const other of [at([1, 0.3, 0.1]), at([1, 1, 1]), at([0.1, 0.2, 0], { scale: [0.1, 0.1, 3] })]) {
      const { distance, from, to } = measureClearance(scene, home, other);
      expect([distance, from.point]).toEqual([0, to.point]);
    }
  });
});

/** Two convex hulls are no nearer than their shadows on any line are apart, and at the nearest points, no further. */
function gapBounds(a, b, start) {
  const extreme = (points, along) =>
    points.reduce((best, point) => (dot(point, along) < dot(best, along) ? point : best));
  const support = minus(extreme(a, start), extreme(b, times(start, -1)));
  return { most: norm(start), least: dot(support, start) / norm(start) };
}

test('between sheared convex solids, a plane through each found point parts them', () => {
  const random = new Random(3);
  const { scene, cube, meshOf } = cubeScene();
  const shapes = [sphereGeometry({ segments: 14, rings: 9 }), cylinderGeometry({ segments: 20, radiusTop: 0.2 })];
  const meshes = shapes.map((shape) => meshOf({}, shape));
  for (let i = 0; i < 60; i++) {
    const parent = chain(scene, [{ position: SURVEY, scale: random.vector(2) }, { quaternion: random.quaternion() }]);
    const nodes = meshes.map((mesh, side) =>
      cube(plus(random.vector(0.5), [side * 3, 0, 0]), { parent, mesh, quaternion: random.quaternion() }),
    );
    const [a, b] = nodes.map((node, side) => {
      const positions = Float32Array.from(shapes[side].positions);
      const corner = (_, v) => minus(worldPoint(scene, node, positions.subarray(v * 3)), SURVEY);
      return Array.from({ length: positions.length / 3 }, corner);
    });
    const { distance, from, to } = measureClearance(scene, nodes[0], nodes[1]);
    const { least, most } = gapBounds(a, b, minus(from.point, to.point));
    expectNear([least, most], [distance, distance], FINE / 10);
  }
});

test('between assemblies, it is the least over all pairs of boxes', () => {
  const random = new Random(4);
  for (let round = 0; round < 8; round++) {
    const { scene, cube } = cubeScene();
    const sides = [0, 1].map(() => {
      const parent = scene.createNode();
      const centres = Array.from({ length: 150 }, () => random.vector(60));
      return { parent, centres, nodes: centres.map((centre) => cube(centre, { parent })) };
    });
    const gapOf = (p, q) => norm(minus(p, q).map((offset) => Math.max(Math.abs(offset) - 1, 0)));
    const least = Math.min(...sides[0].centres.flatMap((p) => sides[1].centres.map((q) => gapOf(p, q))));
    const { distance, from, to } = measureClearance(scene, sides[0].parent, sides[1].parent);
    expectNear([distance, gapOf(scene.getPosition(from.node), scene.getPosition(to.node))], [least, least], 1e-12);
  }
});

test('lines and points have a clearance too', () => {
  const { scene, cube, meshOf } = cubeScene();
  const wire = cube([0, 2, 0], { mesh: meshOf({}, { topology: 'lines', positions: [-3, 0, 0, 3, 0, 0] }) });
  const dot = cube([1, 2, 4], { mesh: meshOf({}, { topology: 'points', positions: [0, 0, 0, 0, 0, 1] }) });
  expect([measureClearance(scene, wire, cube()).distance, measureClearance(scene, dot, wire).distance]).toEqual([
    1.5, 4,
  ]);
});

test('a part is measured against the rest of its assembly, hidden parts aside', () => {
  const { scene, cube } = cubeScene();
  const parent = scene.createNode();
  const [part, near, far] = [0, 2, 5].map((x) => cube([x, 0, 0], { parent }));
  expect(measureClearance(scene, part, parent)).toMatchObject({ distance: 1, to: { node: near } });
  scene.setVisible(near, false);
  expect(measureClearance(scene, parent, part)).toMatchObject({ distance: 4, from: { node: far } });
  expect(measureClearance(scene, part, near)).toBeNull();
  expect(measureClearance(scene, part, near, { hidden: true }).distance).toBe(1);
  expect(codeOf(() => measureClearance(scene, [part, far], far))).toBe('INVALID_ARGUMENT');
});
