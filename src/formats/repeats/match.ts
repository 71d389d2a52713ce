import type { Affine } from '../../base/affine.ts';
import { length, subtract } from '../../base/vectors.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import { type Body, cornerCount, EXACT_ATTRIBUTES } from './body.ts';
import { bestTurn } from './rigid-fit.ts';

/** Stands for a copy that lies where its original does. */
export const IN_PLACE: Affine = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];

/** About a degree, which covers normals that were kept in bytes, or worked out anew from rounded corners. */
const NORMAL_TOLERANCE = 0.02;
const NO_TURN = [1, 0, 0, 0, 1, 0, 0, 0, 1];
/** Which corner of a copy's triangle stands for each of the original's. A mirror reverses them, in one of three ways. */
const AS_GIVEN = [0, 1, 2];
const REVERSED = [
  [0, 2, 1],
  [2, 1, 0],
  [1, 0, 2],
];

/** Told the vertices of two corners that stand for each other. False ends the walk. */
type Visitor = (a: number, b: number) => boolean;

/** The rigid map, mirrored or not, that lays each corner of `original` within `tolerance` of `copy`'s; else null. */
export function matchBodies(original: Body, copy: Body, tolerance: number): Affine | null {
  const isNear = length(subtract(original.centre, copy.centre)) <= tolerance;
  if (isNear && fits(original, { ...copy, centre: original.centre }, AS_GIVEN, NO_TURN, tolerance)) return IN_PLACE;
  for (const [i, order] of [AS_GIVEN, ...REVERSED].entries()) {
    const sums = covariance(original, copy, order, tolerance);
    const turn = sums && bestTurn(sums, i > 0);
    if (!turn || !fits(original, copy, order, turn, tolerance)) continue;
    const [x, y, z] = original.centre;
    return [0, 1, 2].flatMap((row) => {
      const [a, b, c] = turn.slice(row * 3);
      return [a, b, c, copy.centre[row] - (a * x + b * y + c * z)];
    });
  }
  return null;
}

/** Walks the corners of two bodies of one kind. `visitor` is given each two geometries, and their centres. */
function everyCorner(
  original: Body,
  copy: Body,
  order: readonly number[],
  visitor: (a: Geometry, b: Geometry, centreA: number[], centreB: number[]) => Visitor,
): boolean {
  return original.geometries.every((a, i) => {
    const b = copy.geometries[i];
    const visit = visitor(a, b, subtract(original.centre, a.origin), subtract(copy.centre, b.origin));
    const corners = a.topology === 'triangles' ? order : AS_GIVEN;
    for (let corner = 0, count = cornerCount(a); corner < count; corner++) {
      const other = corner - (corner % 3) + corners[corner % 3];
      if (!visit(a.indices ? a.indices[corner] : corner, b.indices ? b.indices[other] : other)) return false;
    }
    return true;
  });
}

/** Null as soon as two corners are not equally far from their centres. */
function covariance(original: Body, copy: Body, order: readonly number[], tolerance: number): Float64Array | null {
  const sums = new Float64Array(9);
  const agree = everyCorner(original, copy, order, ({ positions: p }, { positions: q }, c, d) => (a, b) => {
    const x = p[a * 3] - c[0];
    const y = p[a * 3 + 1] - c[1];
    const z = p[a * 3 + 2] - c[2];
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const to = q[b * 3 + axis] - d[axis];
      sums[axis] += x * to;
      sums[3 + axis] += y * to;
      sums[6 + axis] += z * to;
      squared += to * to;
    }
    return Math.abs(Math.sqrt(squared) - Math.sqrt(x * x + y * y + z * z)) <= tolerance;
  });
  return agree ? sums : null;
}

function fits(original: Body, copy: Body, order: readonly number[], turn: number[], tolerance: number): boolean {
  const origin = [0, 0, 0];
  const squaredGap = (p: Float32Array, a: number, c: number[], q: Float32Array, b: number, d: number[]): number => {
    const x = p[a * 3] - c[0];
    const y = p[a * 3 + 1] - c[1];
    const z = p[a * 3 + 2] - c[2];
    let sum = 0;
    for (let i = 0; i < 3; i++)
      sum += (turn[i * 3] * x + turn[i * 3 + 1] * y + turn[i * 3 + 2] * z - (q[b * 3 + i] - d[i])) ** 2;
    return sum;
  };
  return everyCorner(original, copy, order, (from, to, c, d) => {
    const exact = EXACT_ATTRIBUTES.filter(([name]) => from[name]).map(([name, width]) => ({
      p: from[name] as Float32Array,
      q: to[name] as Float32Array,
      width,
    }));
    return (a, b) => {
      if (squaredGap(from.positions, a, c, to.positions, b, d) > tolerance ** 2) return false;
      if (
        from.normals &&
        to.normals &&
        squaredGap(from.normals, a, origin, to.normals, b, origin) > NORMAL_TOLERANCE ** 2
      )
        return false;
      for (const { p, q, width } of exact)
        for (let k = 0; k < width; k++) if (p[a * width + k] !== q[b * width + k]) return false;
      return true;
    };
  });
}
