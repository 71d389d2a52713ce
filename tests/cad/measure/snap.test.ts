import { formatMeasure, getLengthUnit, measureAngle, measureDistance, snap } from 'helio-scene/cad';
import { sphereGeometry } from 'helio-scene/shapes';
import { describe, expect, test } from 'vitest';
import { chain, FINE, facets, PLACES, wallFaces, worldPoint } from '../../support/cad-shapes.ts';
import { codeOf, cubeScene, expectNear, squareView } from '../../support/cube-scene.ts';
import { minus, norm } from '../../support/model-math.ts';

const snapNear = (view, point, [dx, dy] = [3, -4], options = {}) => {
  const { x, y } = view.pixelFromPoint(point);
  return snap(view, x + dx, y + dy, options);
};

describe.each(PLACES)('%s', (_, levels, factor) => {
  const { scene, cube, meshOf } = cubeScene();
  const wall = cube([0, 0, 0], { parent: chain(scene, levels), mesh: meshOf({}, facets(wallFaces())) });
  const at = (...point) => worldPoint(scene, wall, point);

  test.each([{}, { projection: 'orthographic', height: 8 * factor }])('corners, edges and faces, with %o', (lens) => {
    const view = squareView(scene, { position: at(3, 2.5, 5), target: at(2, 1.5, 0), ...lens });
    const corners = [at(0, 0, 0.5), at(4, 0, 0.5), at(4, 3, 0.5), at(1, 1, 0)].map((corner) => {
      const found = snapNear(view, corner);
      expect(found).toMatchObject({ kind: 'vertex', node: wall, edge: null });
      expectNear(found.point, corner, FINE / 100);
      return found.point;
    });
    expectNear([measureDistance(corners[0], corners[2]).distance], [5 * factor], FINE / 100);
    expectNear([measureAngle(corners[1], corners[0], corners[2])], [Math.atan2(3, 4)], 1e-8);

    const { kind, point, edge } = snapNear(view, at(1.7, 0, 0.5), [2, 2]);
    const [toFirst, toSecond] = edge.map((end) => norm(minus(point, end)));
    expect(kind).toBe('edge');
    expectNear([toFirst + toSecond, norm(minus(edge[0], edge[1]))], [4 * factor, 4 * factor], FINE / 100);
    expect(norm(minus(point, at(1.7, 0, 0.5)))).toBeLessThan(0.05 * factor);

    // A diagonal of the triangles passes here, and behind the second lies a corner.
    expect(snapNear(view, at(2, 0.5, 0.5), [0, 0]).kind).toBe('face');
    expect(snapNear(view, at(0, 0, 0), [0, 0]).kind).toBe('face');
    expect(snap(view, 2, 2)).toBeNull();
  });
});

test('what another part hides is not snapped to, until that part is hidden', () => {
  const { scene, cube } = cubeScene();
  const [behind, screen] = [cube(), cube([0, 0, 2], { scale: [4, 4, 0.1] })];
  const view = squareView(scene, { position: [0, 0, 6] });
  expect(snapNear(view, [0.5, 0.5, 0.5])).toMatchObject({ kind: 'face', node: screen });
  expect(snapNear(view, [0.5, 0.5, 0.5], [3, 3], { filter: (node) => node !== screen }).node).toBe(behind);
  scene.setVisible(screen, false);
  expect(snapNear(view, [0.5, 0.5, 0.5])).toMatchObject({ kind: 'vertex', node: behind, point: [0.5, 0.5, 0.5] });
});

test('the radius and the kinds are kept to', () => {
  const { scene, cube } = cubeScene();
  cube();
  const view = squareView(scene, { position: [0, 0, 3] });
  const kindAt = (offset, options = {}) => snapNear(view, [0.5, 0.5, 0.5], offset, options)?.kind;
  expect([kindAt([6, -7]), kindAt([8, -7]), kindAt([8, -7], { pixelTolerance: 11 })]).toEqual([
    'vertex',
    undefined,
    'vertex',
  ]);
  expect([['edge'], ['face'], []].map((to) => kindAt([-3, 3], { to }))).toEqual(['edge', 'face', undefined]);
  expect(codeOf(() => snap(view, 1, 1, { to: ['corner'] }))).toBe('INVALID_ARGUMENT');
  expect(codeOf(() => snap(scene, 1, 1))).toBe('INVALID_ARGUMENT');
});

test('a smooth surface offers its vertices, and a wire thinner than a pixel its ends', () => {
  const { scene, cube, meshOf } = cubeScene();
  cube([0, 0, 0], { mesh: meshOf({}, sphereGeometry()) });
  const wire = cube([2, 0, 0], { scale: [1e-4, 1, 1e-4] });
  const view = squareView(scene, { position: [0, 0, 3] });
  expectNear(snapNear(view, [0, 0, 0.5]).point, [0, 0, 0.5], 1e-7);
  expect(snapNear(view, [2, 0.5, 0])).toMatchObject({ kind: 'vertex', node: wire });
});

test('an angle keeps its digits near 0, and needs two arms', () => {
  expect(measureAngle([1, 0, 0], [0, 0, 0], [1, 1e-10, 0]) / 1e-10).toBeCloseTo(1, 12);
  expect(measureAngle([1, 0, 0], [0, 0, 0], [-2, 0, 0])).toBe(Math.PI);
  expect(codeOf(() => measureAngle([1, 0, 0], [1, 0, 0], [0, 0, 0]))).toBe('INVALID_ARGUMENT');
});

test('values are written in the unit of the model that a node is part of', () => {
  const { scene } = cubeScene();
  const unitOf = (metersPerUnit) => getLengthUnit(scene, chain(scene, [{ metadata: { metersPerUnit } }, {}]));
  const [mm, feet, metres] = [unitOf(0.001), unitOf(0.3048), getLengthUnit(scene, scene.createNode())];
  expect(
    [
      formatMeasure(1.25, 'length', mm),
      formatMeasure(-1e-9, 'length', mm),
      formatMeasure(1.25, 'length', metres),
      formatMeasure(3.048, 'length', feet, 1),
      formatMeasure(1.25, 'length', unitOf(0.37), 2),
      formatMeasure(0.75, 'area'),
      formatMeasure(100, 'area'),
      formatMeasure(2, 'area', mm),
      formatMeasure(1 / 3, 'volume', feet),
      formatMeasure(0, 'volume'),
      formatMeasure(Math.PI / 4, 'angle', mm),
    ].join(', '),
  ).toBe('1250.00 mm, 0.00 mm, 1.25000 m, 10.0 ft, 1.25 m, 0.75 m², 100 m², 2000000 mm², 11.7716 ft³, 0 m³, 45.00°');
});
