import { Box3, Triangle, Vector2, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { makeGeometry } from '../../../src/graph/resources/geometry.ts';
import { boxGeometry } from '../../../src/scene/shapes/box.ts';
import { cylinderGeometry } from '../../../src/scene/shapes/cylinder.ts';
import { planeGeometry } from '../../../src/scene/shapes/plane.ts';
import { sphereGeometry } from '../../../src/scene/shapes/sphere.ts';

const { PI, SQRT2, sqrt } = Math;

const verticesOf = ({ positions, normals, uvs }) =>
  Array.from({ length: positions.length / 3 }, (_, i) => ({
    position: new Vector3().fromArray(positions, i * 3),
    normal: new Vector3().fromArray(normals, i * 3),
    uv: new Vector2().fromArray(uvs, i * 2),
  }));

function facesOf(shape) {
  const vertices = verticesOf(shape);
  return Array.from({ length: shape.indices.length / 3 }, (_, i) => {
    const corners = [0, 1, 2].map((corner) => vertices[shape.indices[i * 3 + corner]]);
    return { corners, triangle: new Triangle(...corners.map((corner) => corner.position)) };
  });
}

const sum = (shape, of) => facesOf(shape).reduce((total, { triangle }) => total + of(triangle), 0);
const areaOf = (shape) => sum(shape, (triangle) => triangle.getArea());
// By the divergence theorem; a face that winds the wrong way takes away from it.
const volumeOf = (shape) => sum(shape, ({ a, b, c }) => a.dot(b.clone().cross(c)) / 6);

// The last column is the relative tolerance: a fine polygon is a little smaller than its circle.
// biome-ignore format: a table
const solids = [
  ['the unit cube', boxGeometry(), [1, 1, 1], 1, 6, 1e-6],
  ['a box', boxGeometry({ width: 2, height: 3, depth: 5 }), [2, 3, 5], 30, 62, 1e-6],
  ['an octahedron', sphereGeometry({ radius: 1, segments: 4, rings: 2 }), [2, 2, 2], 4 / 3, 4 * sqrt(3), 1e-6],
  ['the default sphere', sphereGeometry(), [1, 1, 1], PI / 6, PI, 0.02],
  ['a fine sphere', sphereGeometry({ radius: 3, segments: 128, rings: 64 }), [6, 6, 6], 36 * PI, 36 * PI, 2e-3],
  ['a square prism', cylinderGeometry({ radius: 1, height: 3, segments: 4 }), [2, 3, 2], 6, 4 + 12 * SQRT2, 1e-6],
  ['the default cylinder', cylinderGeometry(), [1, 1, 1], PI / 4, 1.5 * PI, 0.01],
  ['a cone', cylinderGeometry({ radius: 3, radiusTop: 0, height: 4, segments: 256 }), [6, 4, 6], 12 * PI, 24 * PI, 2e-4],
  ['a funnel', cylinderGeometry({ radius: 1, radiusTop: 4, height: 4, segments: 256 }), [8, 4, 8], 28 * PI, 42 * PI, 2e-4],
];

describe.each(solids)('%s', (_, shape, _size, volume, area, tolerance) => {
  test('has the volume and the area of its formula', () => {
    expect(Math.abs(volumeOf(shape) / volume - 1)).toBeLessThan(tolerance);
    expect(Math.abs(areaOf(shape) / area - 1)).toBeLessThan(tolerance);
  });

  test('is closed, to the last bit: each edge is run once in each direction', () => {
    const edges = facesOf(shape).flatMap(({ corners }) => {
      const [a, b, c] = corners.map(({ position }) => position.toArray().join());
      return [`${a}>${b}`, `${b}>${c}`, `${c}>${a}`];
    });
    const known = new Set(edges);
    expect(known.size).toBe(edges.length);
    expect(edges.filter((edge) => !known.has(edge.split('>').reverse().join('>')))).toEqual([]);
  });
});

describe.each([...solids, ['a plane', planeGeometry({ width: 2, depth: 3 }), [2, 0, 3]]])('%s', (_, shape, size) => {
  test('is centred, and of the size asked for', () => {
    const box = new Box3().setFromArray(shape.positions);
    expect(box.getCenter(new Vector3()).length()).toBeLessThan(1e-6);
    expect(box.getSize(new Vector3()).distanceTo(new Vector3(...size))).toBeLessThan(1e-6);
  });

  test('is a geometry that uses all its vertices', () => {
    expect(new Set(shape.indices).size).toBe(makeGeometry(shape).vertexCount);
  });

  test('has no degenerate triangle, and unit normals on the side that each faces', () => {
    const faces = facesOf(shape);
    const normals = faces.flatMap(({ corners, triangle }) =>
      corners.map(({ normal }) => ({ size: normal.length(), lean: normal.dot(triangle.getNormal(new Vector3())) })),
    );
    expect(faces.filter(({ triangle }) => triangle.getArea() < 1e-5)).toEqual([]);
    expect(normals.filter(({ size, lean }) => Math.abs(size - 1) > 1e-6 || lean < 0.5)).toEqual([]);
  });

  test('shows its texture unmirrored', () => {
    expect(shape.uvs.every((value) => value >= 0 && value <= 1)).toBe(true);
    // v runs down the image, so what is anticlockwise on the surface has a negative area in u, v.
    const areas = facesOf(shape).map(({ corners: [a, b, c] }) => b.uv.clone().sub(a.uv).cross(c.uv.clone().sub(a.uv)));
    expect(areas.filter((area) => area >= 0)).toEqual([]);
  });
});

test('a plane faces +Y, with the top left of its texture at −X, −Z', () => {
  const plane = planeGeometry();
  expect(areaOf(plane)).toBe(1);
  for (const { position, normal, uv } of verticesOf(plane)) {
    expect(normal.toArray()).toEqual([0, 1, 0]);
    expect(uv.toArray()).toEqual([position.x + 0.5, position.z + 0.5]);
  }
});

test('the sides of a box, a sphere and a cylinder show their texture upright', () => {
  for (const shape of [boxGeometry(), sphereGeometry(), cylinderGeometry()]) {
    for (const { position, normal, uv } of verticesOf(shape)) {
      if (Math.abs(normal.y) < 1 && Math.abs(position.y) > 0.01) expect(uv.y < 0.5).toBe(position.y > 0);
    }
  }
});

test('the normals of a sphere point away from its centre', () => {
  for (const { position, normal } of verticesOf(sphereGeometry({ radius: 2, segments: 7, rings: 5 }))) {
    expect(normal.multiplyScalar(2).distanceTo(position)).toBeLessThan(1e-6);
  }
});

test('the normals of a 3-4-5 cone lean up by 3 in 5', () => {
  const vertices = verticesOf(cylinderGeometry({ radius: 3, radiusTop: 0, height: 4 }));
  expect(new Set(vertices.map(({ normal }) => normal.y))).toEqual(new Set([Math.fround(0.6), -1]));
});

test('a sphere with more vertices than 16 bits can name reaches them all', () => {
  const { positions, indices } = sphereGeometry({ segments: 400, rings: 200 });
  expect(positions.length / 3).toBeGreaterThan(2 ** 16);
  expect(new Set(indices).size).toBe(positions.length / 3);
});

test('an option that is undefined is absent', () => {
  expect(cylinderGeometry({ radius: 2, radiusTop: undefined })).toEqual(cylinderGeometry({ radius: 2, radiusTop: 2 }));
});

test.each([
  [boxGeometry, null, 'options'],
  [boxGeometry, 2, 'options'],
  [boxGeometry, { width: 0 }, 'width'],
  [boxGeometry, { height: Number.NaN }, 'height'],
  [boxGeometry, { depth: '1' }, 'depth'],
  [planeGeometry, { width: -1 }, 'width'],
  [planeGeometry, { depth: Infinity }, 'depth'],
  [sphereGeometry, { radius: 0 }, 'radius'],
  [sphereGeometry, { segments: 2 }, 'segments'],
  [sphereGeometry, { rings: 2.5 }, 'rings'],
  [sphereGeometry, { rings: 1e9 }, 'rings'],
  [cylinderGeometry, { radius: -1 }, 'radius'],
  [cylinderGeometry, { radiusTop: -1 }, 'radiusTop'],
  [cylinderGeometry, { height: 0 }, 'height'],
  [cylinderGeometry, { segments: 1e9 }, 'segments'],
])('%o refuses %o by name', (make, options, name) => {
  expect(() => make(options)).toThrow(`INVALID_ARGUMENT: ${name} must be`);
});
