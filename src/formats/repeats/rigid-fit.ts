// The turn that best lays one set of points on another: Horn, "Closed-form solution of absolute
// orientation using unit quaternions" (1987). Unlike principal axes, it is as sure for a screw or a
// cube as for any shape, and it needs no case for points in a plane or on a line.
import { frameFromQuaternion } from '../../base/rotation.ts';
import type { Quat } from '../../base/vectors.ts';

/** Jacobi's method doubles its digits with each sweep, and has all of them after five or six. */
const MAX_SWEEPS = 16;

/**
 * `sums[3i + j]` is the sum of `from[i] · to[j]` over pairs of points about their centres. Gives the
 * nine numbers of the turn, by rows; with `mirrored`, of the best turn after a mirror.
 */
export function bestTurn(sums: ArrayLike<number>, mirrored: boolean): number[] {
  const sign = mirrored ? -1 : 1;
  const [xx, xy, xz, yx, yy, yz, zx, zy, zz] = Array.from(sums, (sum, i) => (i < 3 ? sum * sign : sum));
  const [x, y, z] = frameFromQuaternion(
    topEigenvector([
      [xx - yy - zz, xy + yx, zx + xz, yz - zy],
      [xy + yx, yy - xx - zz, yz + zy, zx - xz],
      [zx + xz, yz + zy, zz - xx - yy, xy - yx],
      [yz - zy, zx - xz, xy - yx, xx + yy + zz],
    ]),
  );
  return [x[0] * sign, y[0], z[0], x[1] * sign, y[1], z[1], x[2] * sign, y[2], z[2]];
}

/** Of a symmetric matrix, which it overwrites: the unit vector with the largest eigenvalue. */
function topEigenvector(m: number[][]): Quat {
  const vectors = m.map((row, i) => row.map((_, j): number => +(i === j)));
  const size = m.reduce((sum, row) => sum + Math.hypot(...row), 0);
  for (let sweep = 0, turned = true; turned && sweep < MAX_SWEEPS; sweep++) {
    turned = false;
    for (let p = 0; p < 3; p++) {
      for (let q = p + 1; q < 4; q++) {
        if (Math.abs(m[p][q]) <= size * Number.EPSILON) continue;
        turned = true;
        const angle = Math.atan((2 * m[p][q]) / (m[p][p] - m[q][q])) / 2;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        turnRows(m[p], m[q], cos, sin);
        turnRows(vectors[p], vectors[q], cos, sin);
        for (const row of m) {
          const old = row[p];
          row[p] = cos * old + sin * row[q];
          row[q] = cos * row[q] - sin * old;
        }
      }
    }
  }
  return vectors[[1, 2, 3].reduce((top, i) => (m[i][i] > m[top][top] ? i : top), 0)] as Quat;
}

function turnRows(a: number[], b: number[], cos: number, sin: number): void {
  for (let i = 0; i < 4; i++) {
    const old = a[i];
    a[i] = cos * old + sin * b[i];
    b[i] = cos * b[i] - sin * old;
  }
}
