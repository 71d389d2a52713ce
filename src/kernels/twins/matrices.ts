import type { Heap } from '../../memory/heap.ts';
import type { Kernels } from '../kernels.ts';
import { INHERITED_BY_OR, LINKS, MIRRORED, PARENT, SHEAR, SHEARED, WORLD } from '../layout.ts';

/** Writes `parent · local` at `out`. All but the array are indices into it; `shear` is −1 for none. */
export function composeWorld(
  f64: Float64Array,
  position: number,
  quaternion: number,
  scale: number,
  shear: number,
  parent: number,
  out: number,
): void {
  const x = f64[quaternion];
  const y = f64[quaternion + 1];
  const z = f64[quaternion + 2];
  const w = f64[quaternion + 3];
  // Dividing by the norm makes a quaternion of floats an exact rotation.
  const k = 2 / (x * x + y * y + (z * z + w * w));
  let m00 = 1 - (y * y + z * z) * k;
  let m01 = (x * y - z * w) * k;
  let m02 = (x * z + y * w) * k;
  let m10 = (x * y + z * w) * k;
  let m11 = 1 - (x * x + z * z) * k;
  let m12 = (y * z - x * w) * k;
  let m20 = (x * z - y * w) * k;
  let m21 = (y * z + x * w) * k;
  let m22 = 1 - (x * x + y * y) * k;

  if (shear >= 0) {
    m00 = m00 * f64[shear] + m01 * f64[shear + 1] + m02 * f64[shear + 2];
    m10 = m10 * f64[shear] + m11 * f64[shear + 1] + m12 * f64[shear + 2];
    m20 = m20 * f64[shear] + m21 * f64[shear + 1] + m22 * f64[shear + 2];
    m01 = m01 * f64[shear + 3] + m02 * f64[shear + 4];
    m11 = m11 * f64[shear + 3] + m12 * f64[shear + 4];
    m21 = m21 * f64[shear + 3] + m22 * f64[shear + 4];
  }

  const sx = f64[scale];
  const sy = f64[scale + 1];
  const sz = f64[scale + 2];
  m00 *= sx;
  m10 *= sx;
  m20 *= sx;
  m01 *= sy;
  m11 *= sy;
  m21 *= sy;
  m02 *= sz;
  m12 *= sz;
  m22 *= sz;
  const px = f64[position];
  const py = f64[position + 1];
  const pz = f64[position + 2];
  for (let at = 0; at < WORLD; at += 4) {
    const a = f64[parent + at];
    const b = f64[parent + at + 1];
    const c = f64[parent + at + 2];
    f64[out + at] = a * m00 + b * m10 + c * m20;
    f64[out + at + 1] = a * m01 + b * m11 + c * m21;
    f64[out + at + 2] = a * m02 + b * m12 + c * m22;
    f64[out + at + 3] = a * px + b * py + c * pz + f64[parent + at + 3];
  }
}

export const matrixTwins = (heap: Heap): Pick<Kernels, 'worldMatrices'> => ({
  worldMatrices(rows, count, links, positions, quaternions, scales, shears, flags, worlds) {
    const { u8, i32, f64 } = heap;
    for (let i = 0; i < count; i++) {
      const row = i32[(rows >> 2) + i];
      const parent = i32[(links >> 2) + row * LINKS + PARENT];
      const own = u8[flags + row * 2];
      u8[flags + row * 2 + 1] = (u8[flags + parent * 2 + 1] ^ (own & MIRRORED)) | (own & INHERITED_BY_OR);
      const shear = own & SHEARED ? (shears >> 3) + row * SHEAR : -1;
      composeWorld(
        f64,
        (positions >> 3) + row * 3,
        (quaternions >> 3) + row * 4,
        (scales >> 3) + row * 3,
        shear,
        (worlds >> 3) + parent * WORLD,
        (worlds >> 3) + row * WORLD,
      );
    }
  },
});
