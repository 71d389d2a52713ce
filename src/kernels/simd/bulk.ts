import { INDEX_BITS, INDEX_MASK, UNIT_TOLERANCE } from '../layout';

export function findRows(nodes: usize, count: u32, rowOfIndex: usize, indexCapacity: u32): bool {
  for (const end = nodes + count * 4; nodes < end; nodes += 4) {
    const node = load<u32>(nodes);
    if ((node & INDEX_MASK) >= indexCapacity) return false;
    const slot = load<u32>(rowOfIndex + (node & INDEX_MASK) * 4);
    if ((slot ^ node) >> INDEX_BITS !== 0 || (slot & INDEX_MASK) === 0) return false;
    store<u32>(nodes, slot & INDEX_MASK);
  }
  return true;
}

export function widen(values: usize, count: u32): void {
  for (let from = values + count * 4, end = from + count * 4; from < end; from += 8, values += 16) {
    v128.store(values, f64x2.promote_low_f32x4(v128.load64_zero(from)));
  }
}

function areFinite(values: usize, count: u32): bool {
  // x − x is 0 for a finite number, and NaN for any other.
  let bits = f64x2.splat(0);
  for (const end = values + count * 24; values < end; values += 24) {
    const xy = v128.load(values);
    const yz = v128.load(values, 8);
    bits = v128.or(bits, v128.or(f64x2.sub(xy, xy), f64x2.sub(yz, yz)));
  }
  return !v128.any_true(bits);
}

function areUnit(values: usize, count: u32): bool {
  for (const end = values + count * 32; values < end; values += 32) {
    const xy = v128.load(values);
    const zw = v128.load(values, 16);
    const sums = f64x2.add(f64x2.mul(xy, xy), f64x2.mul(zw, zw));
    if (!(abs(f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1) - 1) < UNIT_TOLERANCE)) return false;
  }
  return true;
}

export function writeRows(rows: usize, count: u32, values: usize, width: u32, column: usize, dirty: usize): bool {
  if (!(width === 4 ? areUnit(values, count) : areFinite(values, count))) return false;
  const stride = width * 8;
  for (const end = rows + count * 4; rows < end; rows += 4, values += stride) {
    const row = load<u32>(rows);
    const out = column + row * stride;
    v128.store(out, v128.load(values));
    v128.store(out + stride - 16, v128.load(values + stride - 16));
    const word = dirty + (row >> 5) * 4;
    store<u32>(word, load<u32>(word) | (1 << row));
  }
  return true;
}
