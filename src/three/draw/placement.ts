import type { Vec3 } from '../../base/vectors.ts';

/** How the matrix of a node becomes that of its vertices in a batch. */
export interface Placement {
  /** The point of the node's space that the vertices are relative to. */
  readonly anchor: Readonly<Vec3>;
  /** Where the eye is, for a billboard to face; else null. */
  readonly facing: Float64Array | null;
}

const turned = /* @__PURE__ */ new Float64Array(12);

/**
 * Writes the column-major matrix that takes the vertices of the node whose rows start at `from` to the scene's space
 * less `origin`. `signX` multiplies the result's x. The last row of `out` is left alone.
 */
export function writeMatrix(
  worlds: Float64Array,
  from: number,
  { anchor, facing }: Placement,
  origin: Float64Array,
  signX: number,
  out: Float32Array | number[],
  at: number,
): void {
  const rows = facing ? turnTowards(facing, worlds, from) : worlds;
  for (let axis = 0, row = facing ? 0 : from; axis < 3; axis++, row += 4) {
    const sign = axis === 0 ? signX : 1;
    const x = rows[row];
    const y = rows[row + 1];
    const z = rows[row + 2];
    out[at + axis] = x * sign;
    out[at + axis + 4] = y * sign;
    out[at + axis + 8] = z * sign;
    out[at + axis + 12] = (rows[row + 3] - origin[axis] + x * anchor[0] + y * anchor[1] + z * anchor[2]) * sign;
  }
}

/** Turns about Y in the node's own space, so that the billboard stays inside the node's bounds at any scale. */
function turnTowards(eye: Float64Array, m: Float64Array, from: number): Float64Array {
  // The eye's x and z in the node's space, by Cramer's rule.
  let x = 0;
  let z = 0;
  let determinant = 0;
  for (let axis = 0; axis < 3; axis++) {
    const own = from + axis * 4;
    const next = from + ((axis + 1) % 3) * 4;
    const last = from + ((axis + 2) % 3) * 4;
    const yCrossZ = m[next + 1] * m[last + 2] - m[last + 1] * m[next + 2];
    x += (eye[axis] - m[own + 3]) * yCrossZ;
    z += (eye[axis] - m[own + 3]) * (m[next] * m[last + 1] - m[last] * m[next + 1]);
    determinant += m[own] * yCrossZ;
  }
  const length = Math.sqrt(x * x + z * z) * Math.sign(determinant);
  const sin = length === 0 ? 0 : x / length;
  const cos = length === 0 ? 1 : z / length;
  for (let at = 0; at < 12; at += 4) {
    turned[at] = m[from + at] * cos - m[from + at + 2] * sin;
    turned[at + 1] = m[from + at + 1];
    turned[at + 2] = m[from + at] * sin + m[from + at + 2] * cos;
    turned[at + 3] = m[from + at + 3];
  }
  return turned;
}

/** The squared cosine between two axes that turns a normal by a fifth of an 8-bit step of light. */
const SQUARE_ENOUGH = 1e-6;

export function isSheared(m: Float64Array, from: number): boolean {
  return isAskew(m, from, from + 1) || isAskew(m, from + 1, from + 2) || isAskew(m, from, from + 2);
}

function isAskew(m: Float64Array, a: number, b: number): boolean {
  const dot = m[a] * m[b] + m[a + 4] * m[b + 4] + m[a + 8] * m[b + 8];
  const aa = m[a] * m[a] + m[a + 4] * m[a + 4] + m[a + 8] * m[a + 8];
  const bb = m[b] * m[b] + m[b + 4] * m[b + 4] + m[b + 8] * m[b + 8];
  return dot * dot > SQUARE_ENOUGH * aa * bb;
}
