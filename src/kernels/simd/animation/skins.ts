import {
  BONE,
  BONE_BOX,
  FIT_BASIS,
  FIT_BOX,
  FIT_CELL,
  FIT_LOOSE,
  FIT_MORPH,
  JOINT,
  JOINT_MATRIX,
} from '../../animation/layout';
import { WORLD } from '../../layout';
import { rowOf } from './rows';

export function jointsMoved(joints: usize, count: u32, rowOfIndex: usize, dirty: usize): bool {
  for (const end = joints + count * (JOINT * 4); joints < end; joints += JOINT * 4) {
    const row = inline.always(rowOf(load<u32>(joints), rowOfIndex));
    if (row !== load<u32>(joints, 4) || (load<u32>(dirty + (row >> 5) * 4) >> row) & 1) return true;
  }
  return false;
}

function sumOfDoubles(x: v128, y: v128, z: v128, rows: usize): v128 {
  const first = f64x2.add(f64x2.mul(x, v128.load(rows)), f64x2.mul(y, v128.load(rows, 32)));
  return f64x2.add(first, f64x2.mul(z, v128.load(rows, 64)));
}

/** One row of a world matrix times a bone's map. It turns to floats only once the cell is taken off. */
function matrixRow(world: usize, map: usize, cell: usize): v128 {
  const x = v128.load64_splat(world);
  const y = v128.load64_splat(world, 8);
  const z = v128.load64_splat(world, 16);
  const translation = f64x2.replace_lane(f64x2.splat(0), 1, load<f64>(world, 24) - load<f64>(cell));
  const low = f32x4.demote_f64x2_zero(inline.always(sumOfDoubles(x, y, z, map)));
  const high = f32x4.demote_f64x2_zero(f64x2.add(inline.always(sumOfDoubles(x, y, z, map + 16)), translation));
  return f32x4.shuffle(low, high, 0, 1, 4, 5);
}

function turnedRow(basis: usize, x: v128, y: v128, z: v128): v128 {
  const first = f32x4.add(f32x4.mul(v128.load32_splat(basis), x), f32x4.mul(v128.load32_splat(basis, 4), y));
  return f32x4.add(first, f32x4.mul(v128.load32_splat(basis, 8), z));
}

/** The sums of the lanes of three vectors, in lanes 0 to 2. */
function sums(x: v128, y: v128, z: v128): v128 {
  const xy = f32x4.add(f32x4.shuffle(x, y, 0, 4, 1, 5), f32x4.shuffle(x, y, 2, 6, 3, 7));
  const zz = f32x4.add(z, f32x4.shuffle(z, z, 2, 3, 2, 3));
  return f32x4.add(f32x4.shuffle(xy, zz, 0, 1, 4, 4), f32x4.shuffle(xy, zz, 2, 3, 5, 5));
}

export function poseSkin(
  joints: usize,
  count: u32,
  bones: usize,
  ownRow: u32,
  rowOfIndex: usize,
  worlds: usize,
  fit: usize,
  matrices: usize,
): void {
  let min = f32x4.splat(Infinity);
  let max = f32x4.splat(-Infinity);
  for (
    const end = joints + count * (JOINT * 4);
    joints < end;
    joints += JOINT * 4, bones += BONE * 8, matrices += JOINT_MATRIX * 4
  ) {
    if (load<f32>(bones, BONE_BOX * 8 + 16) < 0) continue;
    const row = inline.always(rowOf(load<u32>(joints), rowOfIndex));
    store<u32>(joints, row, 4);
    const world = worlds + select<u32>(row, ownRow, row) * (WORLD * 8);
    const map = select<usize>(bones, fit + FIT_LOOSE * 8, row);
    const a = inline.always(matrixRow(world, map, fit + FIT_CELL * 8));
    const b = inline.always(matrixRow(world + 32, map, fit + FIT_CELL * 8 + 8));
    const c = inline.always(matrixRow(world + 64, map, fit + FIT_CELL * 8 + 16));
    v128.store(matrices, a);
    v128.store(matrices, b, 16);
    v128.store(matrices, c, 32);

    const x = inline.always(turnedRow(fit + FIT_BASIS * 8, a, b, c));
    const y = inline.always(turnedRow(fit + FIT_BASIS * 8 + 16, a, b, c));
    const z = inline.always(turnedRow(fit + FIT_BASIS * 8 + 32, a, b, c));
    const at = f32x4.add(v128.load(bones, BONE_BOX * 8), v128.load(fit, FIT_MORPH * 8));
    const size = f32x4.add(v128.load(bones, BONE_BOX * 8 + 16), v128.load(fit, FIT_MORPH * 8 + 16));
    const centre = inline.always(sums(f32x4.mul(x, at), f32x4.mul(y, at), f32x4.mul(z, at)));
    const half = inline.always(
      sums(f32x4.mul(f32x4.abs(x), size), f32x4.mul(f32x4.abs(y), size), f32x4.mul(f32x4.abs(z), size)),
    );
    min = f32x4.pmin(min, f32x4.sub(centre, half));
    max = f32x4.pmax(max, f32x4.add(centre, half));
  }
  v128.store(fit, min, FIT_BOX * 8);
  v128.store(fit, max, FIT_BOX * 8 + 16);
}
