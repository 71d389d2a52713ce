import fc from 'fast-check';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { deviation } from '../../src/lod/deviation.ts';
import { TriangleTree } from '../../src/lod/triangle-tree.ts';
import { sampledDistance, terrain, trianglesOf } from './surfaces.ts';

const treeOf = ({ positions, indices }) => new TriangleTree(positions, indices);
const soupOf = (...values) => ({
  positions: Float32Array.from(values),
  indices: Uint32Array.from({ length: values.length / 3 }, (_, i) => i),
});
const coordinate = fc.integer({ min: -8, max: 8 }).map((value) => value / 8);
const numbers = (count) => fc.array(coordinate, { minLength: count, maxLength: count });
const soups = (maxLength) =>
  fc
    .array(
      numbers(9).filter((corners) => trianglesOf(soupOf(...corners))[0].getArea() > 0),
      { minLength: 1, maxLength, size: 'max' },
    )
    .map((triangles) => soupOf(...triangles.flat()));

function expectTightBound(a, b, truth) {
  for (const bound of [deviation(treeOf(a), treeOf(b), 1e-4), deviation(treeOf(b), treeOf(a), 1e-4)]) {
    expect(bound).toBeGreaterThanOrEqual(truth - 1e-7);
    expect(bound).toBeLessThanOrEqual(truth * 1.1 + 1e-7);
  }
}

test('the nearest triangle is as near as any', () => {
  fc.assert(
    fc.property(soups(60), numbers(3), (soup, point) => {
      const at = new Vector3(...point);
      const distances = trianglesOf(soup).map((each) => each.closestPointToPoint(at, new Vector3()).distanceTo(at));
      const tree = treeOf(soup);
      expect(Math.sqrt(tree.distanceSquared(point, tree.nearest(point, 0)))).toBeCloseTo(Math.min(...distances), 6);
    }),
    { numRuns: 300 },
  );
});

test('two meshes of one square do not differ', () => {
  expect(deviation(treeOf(terrain(31, () => 0)), treeOf(terrain(7, () => 0)), 1e-4)).toBe(1e-4);
});

test('one spike counts in full', () => {
  const spike = terrain(32, (x, z) => (x === 0.25 && z === 0.75 ? 0.125 : 0));
  expectTightBound(
    spike,
    terrain(1, () => 0),
    0.125,
  );
});

test('a quad folded along one diagonal or the other differs most where no vertex is', () => {
  // The folds cross at heights 0 and 1. From the middle of one, the other's faces x + z = y are 1 / √3 away.
  const [a, b, c, d] = [
    [0, 0, 0],
    [1, 1, 0],
    [1, 0, 1],
    [0, 1, 1],
  ];
  expectTightBound(
    soupOf(...a, ...b, ...c, ...a, ...c, ...d),
    soupOf(...a, ...b, ...d, ...b, ...c, ...d),
    1 / Math.sqrt(3),
  );
});

test('triangles with no area count as their edges', () => {
  // A triangle against its own outline: its incircle has radius 1.
  const [a, b, c] = [
    [0, 0, 0],
    [4, 0, 0],
    [0, 3, 0],
  ];
  expectTightBound(soupOf(...a, ...b, ...c), soupOf(...a, ...a, ...b, ...b, ...c, ...c, ...c, ...a, ...c), 1);
});

test('the bound holds for any two heaps of triangles, and is tight', () => {
  fc.assert(
    fc.property(soups(6), soups(6), (a, b) => {
      const sampled = sampledDistance(a, b, 6000);
      const bound = deviation(treeOf(a), treeOf(b), 1e-3);
      expect(bound).toBeGreaterThanOrEqual(sampled - 1e-7);
      // No point is further from a sample than a 44th of the longest edge there can be.
      expect(bound).toBeLessThanOrEqual(1.1 * (sampled + Math.sqrt(12) / 44));
    }),
  );
});
