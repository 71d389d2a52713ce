import { boxGeometry } from 'helio-scene';
import { cylinderGeometry, planeGeometry, sphereGeometry } from 'helio-scene/shapes';
import { expect, test } from 'vitest';
import { makeGeometry } from '../../src/graph/resources/geometry.ts';
import { featuresOf } from '../../src/spatial/feature-edges.ts';
import { weldVertices } from '../../src/spatial/weld.ts';

/** The number of edges, and their length in all. */
function measure(options, angle?) {
  const geometry = makeGeometry(options);
  const { edges } = featuresOf(geometry, angle);
  const at = (end, axis) => geometry.positions[edges[end] * 3 + axis];
  let length = 0;
  for (let i = 0; i < edges.length; i += 2) length += Math.hypot(...[0, 1, 2].map((k) => at(i, k) - at(i + 1, k)));
  return [edges.length / 2, Number(length.toFixed(4))];
}

const SQUARE = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0];

test('a cube has its 12 edges, a square its border, and a sphere no seam', () => {
  expect(measure(boxGeometry())).toEqual([12, 12]);
  expect(measure(planeGeometry())).toEqual([4, 4]);
  expect(measure(sphereGeometry())).toEqual([0, 0]);
  expect(measure({ positions: SQUARE, topology: 'lines' })).toEqual([0, 0]);
});

test('a prism of 12 sides has its rims, and its 30° creases only if they are asked for', () => {
  const prism = cylinderGeometry({ segments: 12 });
  expect([measure(prism)[0], measure(prism, 0.5)[0]]).toEqual([24, 36]);
});

test.each([
  ['whose triangles wind in opposite ways', [0, 1, 2, 0, 3, 2]],
  ['that is given once for each face', [0, 1, 2, 0, 2, 3, 2, 1, 0, 3, 2, 0]],
  ['with triangles of no area', [0, 1, 2, 0, 2, 3, 0, 0, 2, 1, 1, 1]],
  ['with a sliver along its diagonal', [0, 1, 2, 0, 2, 4, 0, 4, 3, 4, 2, 3]],
])('a square %s shows no diagonal', (_, indices) => {
  expect(measure({ positions: [...SQUARE, 0.5, 0.5, 0], indices })).toEqual([4, 4]);
});

test('each triangle tells which of its sides are features', () => {
  const { sides } = featuresOf(makeGeometry({ positions: SQUARE, indices: [0, 1, 2, 1, 1, 3, 0, 2, 3] }));
  expect([...sides]).toEqual([0b011, 0, 0b110]);
});

test('welding joins neighbouring floats wherever they lie, and nothing that is apart', () => {
  const positions = new Float32Array(3 * 3 * 4096);
  for (let i = 0; i < 4096; i++) {
    const x = 0.5 + i * 1.0001e-4;
    positions.set([x, 1, -x, x + 1e-7, 1, -x - 1e-7, x + 1e-5, 1, -x], i * 9);
  }
  expect(weldVertices(positions)).toEqual(Uint32Array.from({ length: 3 * 4096 }, (_, i) => (i % 3 === 1 ? i - 1 : i)));
});
