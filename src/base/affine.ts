// An affine map is 12 doubles: the three rows of its matrix, each with its translation last.
import { checkNumbers } from './arguments.ts';
import { invalid } from './errors.ts';
import { type Bounds, cross, dot, length, type NumberArray, scaled, type Vec3 } from './vectors.ts';

export type Affine = ArrayLike<number>;

/** How far a last row may stray from (0, 0, 0, 1): inverting a matrix of floats leaves this much. */
const LAST_ROW_TOLERANCE = 1e-5;
/** Axes whose volume is less than this share of the product of their lengths lie in a plane, but for rounding. */
const FLAT_VOLUME = 1e-14;

export const IDENTITY: Affine = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];

/** The map whose axes are these, each times its scale. */
export const affineFromAxes = (
  position: ArrayLike<number>,
  [x, y, z]: readonly Vec3[],
  scale: ArrayLike<number>,
): number[] => {
  const affine: number[] = [];
  for (let row = 0; row < 3; row++) affine.push(x[row] * scale[0], y[row] * scale[1], z[row] * scale[2], position[row]);
  return affine;
};

/** Checks 16 column-major numbers, and returns their affine map. */
export function affineFromMatrix(name: string, matrix: ArrayLike<number>): number[] {
  const m = checkNumbers(name, matrix, 16);
  if (Math.max(Math.abs(m[3]), Math.abs(m[7]), Math.abs(m[11]), Math.abs(m[15] - 1)) > LAST_ROW_TOLERANCE) {
    throw invalid(name, 'column-major and affine, with a last row of 0, 0, 0, 1', matrix);
  }
  return [m[0], m[4], m[8], m[12], m[1], m[5], m[9], m[13], m[2], m[6], m[10], m[14]];
}

/** Writes the affine map at `from` as 16 column-major numbers at `to`. */
export function writeMatrix(affines: Affine, from: number, out: NumberArray, to: number): void {
  for (let column = 0; column < 4; column++) {
    // Adding 0 turns −0 into 0.
    out[to + column * 4] = affines[from + column] + 0;
    out[to + column * 4 + 1] = affines[from + 4 + column] + 0;
    out[to + column * 4 + 2] = affines[from + 8 + column] + 0;
    out[to + column * 4 + 3] = column === 3 ? 1 : 0;
  }
}

/** Columns 0 to 2 are the axes, and 3 is the translation. */
export const columnOf = (m: Affine, column: number): Vec3 => [m[column], m[4 + column], m[8 + column]];

export const mapVector = (m: Affine, v: ArrayLike<number>): Vec3 => [
  m[0] * v[0] + m[1] * v[1] + m[2] * v[2],
  m[4] * v[0] + m[5] * v[1] + m[6] * v[2],
  m[8] * v[0] + m[9] * v[1] + m[10] * v[2],
];

export function mapPoint(m: Affine, point: ArrayLike<number>): Vec3 {
  const [x, y, z] = mapVector(m, point);
  return [x + m[3], y + m[7], z + m[11]];
}

/** Whether the map turns a right hand into a left one. */
export const mirrors = (m: Affine): boolean => dot(columnOf(m, 0), cross(columnOf(m, 1), columnOf(m, 2))) < 0;

/** The inverse of the map's linear part, with no translation; null if the map flattens space. */
export function invertBasis(m: Affine): number[] | null {
  const [x, y, z] = [columnOf(m, 0), columnOf(m, 1), columnOf(m, 2)];
  const yz = cross(y, z);
  const volume = dot(x, yz);
  if (!(Math.abs(volume) > FLAT_VOLUME * length(x) * length(y) * length(z))) return null;
  const [a, b, c] = [yz, cross(z, x), cross(x, y)].map((row) => scaled(row, 1 / volume));
  return [a[0], a[1], a[2], 0, b[0], b[1], b[2], 0, c[0], c[1], c[2], 0];
}

/** The map that applies `b`, then `a`. */
export function multiplyAffines(a: Affine, b: Affine): number[] {
  const product: number[] = [];
  for (let row = 0; row < 12; row += 4) {
    for (let i = 0; i < 4; i++) product.push(a[row] * b[i] + a[row + 1] * b[4 + i] + a[row + 2] * b[8 + i]);
    product[row + 3] += a[row + 3];
  }
  return product;
}

/** Null if the map flattens space. */
export function invertAffine(m: Affine): number[] | null {
  const inverse = invertBasis(m);
  return inverse && multiplyAffines(inverse, [1, 0, 0, -m[3], 0, 1, 0, -m[7], 0, 0, 1, -m[11]]);
}

/** The most that the map at `at` stretches any of its axes. */
export function largestScale(m: Affine, at: number): number {
  const x = m[at] * m[at] + m[at + 4] * m[at + 4] + m[at + 8] * m[at + 8];
  const y = m[at + 1] * m[at + 1] + m[at + 5] * m[at + 5] + m[at + 9] * m[at + 9];
  const z = m[at + 2] * m[at + 2] + m[at + 6] * m[at + 6] + m[at + 10] * m[at + 10];
  return Math.sqrt(Math.max(x, y, z));
}

/** Widens the box at `to` (min x, y, z, max x, y, z) to hold `bounds` under the map at `from`. */
export function widenByMapped(affines: Affine, from: number, bounds: Bounds, box: NumberArray, to: number): void {
  for (let axis = 0; axis < 3; axis++) {
    let min = 0;
    let max = 0;
    for (let i = 0; i < 3; i++) {
      const low = affines[from + axis * 4 + i] * bounds.min[i];
      const high = affines[from + axis * 4 + i] * bounds.max[i];
      min += Math.min(low, high);
      max += Math.max(low, high);
    }
    const translation = affines[from + axis * 4 + 3];
    if (min + translation < box[to + axis]) box[to + axis] = min + translation;
    if (max + translation > box[to + axis + 3]) box[to + axis + 3] = max + translation;
  }
}

export const emptyBox = (): number[] => [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];

export function boundsFromBox(box: ArrayLike<number>): Bounds | null {
  if (!(box[0] <= box[3] && box[1] <= box[4] && box[2] <= box[5])) return null;
  return { min: [box[0], box[1], box[2]], max: [box[3], box[4], box[5]] };
}
