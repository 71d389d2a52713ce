import { boxGeometry } from 'helio-scene';
import { morphsOf } from 'helio-scene/animation';
import { measureArea, measureFace, measureVolume } from 'helio-scene/cad';
import { instanceSetsOf } from 'helio-scene/game';
import { cylinderGeometry, planeGeometry, sphereGeometry } from 'helio-scene/shapes';
import { describe, expect, test } from 'vitest';
import { chain, FINE, facets, PLACES, SURVEY, WALL, wallFaces, worldPoint } from '../../support/cad-shapes.ts';
import { codeOf, cubeScene, expectNear, from, turn } from '../../support/cube-scene.ts';
import { column, cross, determinant, minus, norm, Random, rotate } from '../../support/model-math.ts';

const sizes = (scene, nodes, options?) => [
  measureArea(scene, nodes, options).area,
  measureVolume(scene, nodes, options).volume,
];

describe.each(PLACES)('%s', (_, levels, factor) => {
  const { scene, cube, meshOf } = cubeScene();
  const parent = chain(scene, levels);
  const add = (shape) => cube([0, 0, 0], { parent, mesh: meshOf({}, shape) });

  test('a wall with a window', () => {
    expectNear(sizes(scene, add(facets(wallFaces()))), [WALL.area * factor ** 2, WALL.volume * factor ** 3], 1e-7);
  });

  test('a prism of 48 sides, and a pyramid', () => {
    const [base, side] = [24 * Math.sin(Math.PI / 24) * 0.09, 0.6 * Math.sin(Math.PI / 48)];
    const prism = add(cylinderGeometry({ radius: 0.3, height: 2, segments: 48 }));
    expectNear(sizes(scene, prism), [(2 * base + 48 * side * 2) * factor ** 2, base * 2 * factor ** 3], 1e-6);
    const pyramid = add(cylinderGeometry({ radius: 1, radiusTop: 0, height: 3, segments: 4 }));
    expectNear([measureVolume(scene, pyramid).volume], [2 * factor ** 3], 1e-6);
  });

  test('the face under a ray is all of the flat that it lies in', () => {
    const wall = add(facets(wallFaces()));
    const [origin, target] = [worldPoint(scene, wall, [3, 1.5, 9]), worldPoint(scene, wall, [3, 1.5, 0.5])];
    const hit = scene.raycast({ origin, direction: minus(target, origin) }, { filter: (node) => node === wall });
    const face = measureFace(scene, hit);
    expectNear([face.area], [11 * factor ** 2], 1e-7);
    expectNear(face.normal, hit.normal, 1e-8);
    expectNear(face.centroid, worldPoint(scene, wall, [(12 * 2 - 1.5) / 11, 1.5, 0.5]), FINE);
  });
});

test('under any shear, a cube is the solid that its three axes span', () => {
  const random = new Random(1);
  const { scene, cube } = cubeScene();
  for (let i = 0; i < 40; i++) {
    const levels = [SURVEY, [0, 0, 0]].map((position) => ({
      position,
      scale: random.vector(3),
      quaternion: random.quaternion(),
    }));
    const node = cube([1, 2, 3], { parent: chain(scene, levels) });
    const matrix = scene.getWorldMatrix(node);
    const faces = [0, 1, 2].map((axis) => 2 * norm(cross(column(matrix, axis), column(matrix, (axis + 1) % 3))));
    expectNear(sizes(scene, node), [faces[0] + faces[1] + faces[2], Math.abs(determinant(matrix))], 1e-7);
  }
});

test('vertices that are themselves at survey coordinates lose nothing', () => {
  const { scene, cube, meshOf } = cubeScene();
  const positions = facets(wallFaces()).positions.map((value, i) => value + SURVEY[i % 3]);
  expectNear(sizes(scene, cube([0, 0, 0], { mesh: meshOf({}, { positions }) })), [WALL.area, WALL.volume], 1e-6);
});

describe('an open mesh has no volume', () => {
  const { scene, cube, meshOf } = cubeScene();
  const volumeOf = (shape) => measureVolume(scene, cube([0, 0, 0], { mesh: meshOf({}, shape) })).volume;
  const without = (shape, ...triangles) => ({
    ...shape,
    indices: Array.from(shape.indices).filter((_, i) => !triangles.includes(Math.floor(i / 3))),
  });

  test('whichever faces a cube lacks', () => {
    const twelve = Array.from({ length: 12 }, (_, i) => i);
    for (let faces = 1; faces < 63; faces++) {
      expect(volumeOf(without(boxGeometry(), ...twelve.filter((i) => faces & (1 << (i >> 1)))))).toBeNull();
    }
  });

  test('if it lacks one triangle of 16,000', () => {
    const sphere = sphereGeometry({ segments: 128, rings: 64 });
    expect(volumeOf(sphere)).toBeCloseTo(Math.PI / 6, 2);
    for (const triangle of [700, 8000, 12_345]) expect(volumeOf(without(sphere, triangle))).toBeNull();
  });

  test('if it is a sheet, a thin pipe with no ends, or has a face that winds the other way', () => {
    expect(volumeOf(planeGeometry())).toBeNull();
    const pipe = wallFaces()
      .slice(8, 12)
      .map((face) => face.map(([x, y, z]) => rotate(turn([1, 2, 3], 50), [x / 4000, y / 3000, z * 20])));
    expect(volumeOf(facets(pipe))).toBeNull();
    expect(volumeOf(facets(wallFaces().map((face, i) => (i === 13 ? face.reverse() : face))))).toBeNull();
  });

  test('but rounded T-junctions, and winding inside out, are no holes', () => {
    const random = new Random(2);
    for (let i = 0; i < 30; i++) {
      const [quaternion, shift] = [random.quaternion(), random.vector(20)];
      const faces = wallFaces().map((face) => face.map((corner) => minus(rotate(quaternion, corner), shift)));
      expect(volumeOf(facets(i % 2 ? faces : faces.map((face) => face.reverse())))).toBeCloseTo(WALL.volume, 4);
    }
  });

  test('and an assembly names its open parts', () => {
    const parent = scene.createNode();
    cube([0, 0, 0], { parent });
    const sheet = cube([0, 0, 0], { parent, mesh: meshOf({}, planeGeometry()) });
    const { volume, closedVolume, open } = measureVolume(scene, parent);
    expect([volume, closedVolume.toFixed(9), ...open]).toEqual([null, '1.000000000', sheet]);
  });
});

test('a solid may be closed only by all its primitives together', () => {
  const { scene } = cubeScene();
  const primitives = wallFaces().map((face) => ({ geometry: scene.geometries.create(facets([face])) }));
  const wall = scene.createNode({ mesh: scene.meshes.create({ primitives }) });
  expectNear(sizes(scene, wall), [WALL.area, WALL.volume], 1e-9);
  expect(measureFace(scene, scene.raycast(from(0.5, 0.5))).area).toBeCloseTo(11, 9);
});

test('a face ends at a gap, and has its border as an outline', () => {
  const { scene, cube, meshOf } = cubeScene();
  const { positions, indices } = boxGeometry();
  const twins = [0, 2].flatMap((shift) =>
    Array.from(indices, (i) => [0, 1, 2].map((axis) => positions[i * 3 + axis] + (axis ? 0 : shift))),
  );
  cube([0, 0, 0], { mesh: meshOf({}, { positions: twins.flat() }) });
  const { area, centroid, outline } = measureFace(scene, scene.raycast(from(2.1, 0.2)));
  expectNear([area, ...centroid, outline.length / 6], [1, 2, 0, 0.5, 4], 1e-12);
});

test('each part counts once, if it is drawn, and as it is now', () => {
  const { scene, cube, geometry } = cubeScene();
  const top = cube();
  const below = cube([0, 0, 0], { parent: top, scale: [2, 2, 2] });
  cube([0, 0, 0], { parent: top, scale: [0, 0, 1] });
  expectNear(sizes(scene, [below, top, below]), [30, 9]);
  scene.setVisible(below, false);
  expectNear(sizes(scene, null), [6, 1]);
  expectNear(sizes(scene, top, { hidden: true }), [30, 9]);
  scene.geometries.set(geometry, boxGeometry({ width: 3 }));
  expectNear(sizes(scene, top), [14, 3]);
  scene.destroyNode(below);
  expect(codeOf(() => measureArea(scene, [top, below]))).toBe('STALE_HANDLE');
  expect(codeOf(() => measureVolume(scene, undefined))).toBe('INVALID_ARGUMENT');
});

test('rows of an instance set and morphed meshes are measured as they are drawn', () => {
  const { scene, cube, meshOf } = cubeScene();
  const set = cube();
  instanceSetsOf(scene).set(set, { positions: [0, 0, 0, 5, 0, 0], scales: [1, 1, 1, 1, 2, 3] });
  expectNear(sizes(scene, set), [28, 7]);
  expect(measureFace(scene, scene.raycast(from(5, 0))).area).toBeCloseTo(2, 9);
  const box = boxGeometry();
  const grown = cube([0, 9, 0], { mesh: meshOf({}, { ...box, morphTargets: [{ positions: box.positions }] }) });
  morphsOf(scene).set(grown, { weights: [1] });
  expectNear(sizes(scene, grown), [24, 8]);
});

test('a chain 50,000 deep is measured, from every one of its nodes at once', () => {
  const { scene, cube } = cubeScene();
  const nodes = [cube()];
  while (nodes.length < 50_000) nodes.push(cube([1, 0, 0], { parent: nodes.at(-1) }));
  expect(measureVolume(scene, nodes).volume).toBeCloseTo(50_000, 5);
});
