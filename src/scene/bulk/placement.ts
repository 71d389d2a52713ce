// Where a row puts its copy of the mesh. rows.wgsl does the same on the GPU.
import type { Affine } from '../../base/affine.ts';
import type { AnyRows } from './rows.ts';

/** Writes the affine map from the mesh's space to that of the rows' origin. A line's mesh runs from 0 to 1 along X. */
export function placeRow(rows: AnyRows, row: number, out: Float64Array): Float64Array {
  const { positions, quaternions, scales, type } = rows;
  const at = type === 'lines' ? row * 6 : row * 3;
  const side = type === 'voxels' ? (rows.size as number) : 1;
  const sx = scales ? scales[row * 3] : side;
  const sy = scales ? scales[row * 3 + 1] : side;
  const sz = scales ? scales[row * 3 + 2] : side;
  const x = quaternions ? quaternions[row * 4] : 0;
  const y = quaternions ? quaternions[row * 4 + 1] : 0;
  const z = quaternions ? quaternions[row * 4 + 2] : 0;
  const w = quaternions ? quaternions[row * 4 + 3] : 1;
  out[0] = (1 - 2 * (y * y + z * z)) * sx;
  out[1] = 2 * (x * y - z * w) * sy;
  out[2] = 2 * (x * z + y * w) * sz;
  out[3] = positions[at];
  out[4] = 2 * (x * y + z * w) * sx;
  out[5] = (1 - 2 * (x * x + z * z)) * sy;
  out[6] = 2 * (y * z - x * w) * sz;
  out[7] = positions[at + 1];
  out[8] = 2 * (x * z - y * w) * sx;
  out[9] = 2 * (y * z + x * w) * sy;
  out[10] = (1 - 2 * (x * x + y * y)) * sz;
  out[11] = positions[at + 2];
  if (type === 'lines')
    for (let axis = 0; axis < 3; axis++) out[axis * 4] = positions[at + 3 + axis] - out[axis * 4 + 3];
  return out;
}

/** `multiplyAffines`, with nothing allocated. `out` is neither `a` nor `b`. */
export function multiplyInto(a: Affine, b: Affine, out: Float64Array): Float64Array {
  for (let row = 0; row < 12; row += 4) {
    for (let i = 0; i < 4; i++) out[row + i] = a[row] * b[i] + a[row + 1] * b[4 + i] + a[row + 2] * b[8 + i];
    out[row + 3] += a[row + 3];
  }
  return out;
}

/** Writes the box around the one at `at`, under a map. A box is min x, y, z, max x, y, z. */
export function mapBox(map: Affine, boxes: Float64Array, at: number, out: Float64Array): Float64Array {
  for (let axis = 0; axis < 3; axis++) {
    let min = 0;
    let max = 0;
    for (let i = 0; i < 3; i++) {
      const factor = map[axis * 4 + i];
      min += factor * boxes[at + (factor < 0 ? i + 3 : i)];
      max += factor * boxes[at + (factor < 0 ? i : i + 3)];
    }
    out[axis] = min + map[axis * 4 + 3];
    out[axis + 3] = max + map[axis * 4 + 3];
  }
  return out;
}
