import { INHERITED_BY_OR, LINKS, MIRRORED, PARENT, SHEAR, SHEARED, WORLD } from '../layout';

// Loaded once before the loop. V8 would build a literal vector anew at each use, in four instructions.
const CONSTANTS = memory.data<f64>([1, 1, 2, 2, 0, -0], 16);

function add(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}
function sub(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}
function mul(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}
function lows(a: v128, b: v128): v128 {
  return f64x2.shuffle(a, b, 0, 2);
}
function highs(a: v128, b: v128): v128 {
  return f64x2.shuffle(a, b, 1, 3);
}

/** One row of the world matrix: that row of the parent's, times the local rows (a0 a1), (b0 b1) and (c0 c1). */
function storeRow(out: usize, parent: usize, a0: v128, a1: v128, b0: v128, b1: v128, c0: v128, c1: v128): void {
  const x = v128.load64_splat(parent);
  const y = v128.load64_splat(parent, 8);
  const z = v128.load64_splat(parent, 16);
  const translation = v128.load64_lane(parent, f64x2.splat(0), 1, 24);
  v128.store(out, add(add(mul(x, a0), mul(y, b0)), mul(z, c0)));
  v128.store(out, add(add(add(mul(x, a1), mul(y, b1)), mul(z, c1)), translation), 16);
}

export function worldMatrices(
  rows: usize,
  count: u32,
  links: usize,
  positions: usize,
  quaternions: usize,
  scales: usize,
  shears: usize,
  flags: usize,
  worlds: usize,
): void {
  const one = v128.load(CONSTANTS);
  const two = v128.load(CONSTANTS, 16);
  const negateHigh = v128.load(CONSTANTS, 32);
  for (const end = rows + count * 4; rows < end; rows += 4) {
    const row = load<u32>(rows);
    const parent = load<u32>(links + row * (LINKS * 4), PARENT * 4);
    const own = <u32>load<u8>(flags + row * 2);
    store<u8>(flags + row * 2, (load<u8>(flags + parent * 2, 1) ^ (own & MIRRORED)) | (own & INHERITED_BY_OR), 1);

    // A name lists its two lanes. Dividing by the norm makes a quaternion of floats an exact rotation.
    const quaternion = quaternions + row * 32;
    const x_y = v128.load(quaternion);
    const z_w = v128.load(quaternion, 16);
    const y_x = f64x2.shuffle(x_y, x_y, 1, 0);
    const z_z = lows(z_w, z_w);
    const w_w = highs(z_w, z_w);
    const xx_yy = mul(x_y, x_y);
    const yy_xx = mul(y_x, y_x);
    const zz_zz = mul(z_z, z_z);
    const xxyy = add(xx_yy, yy_xx);
    const k = f64x2.div(two, add(xxyy, add(zz_zz, mul(w_w, w_w))));

    const xy_xy = mul(x_y, y_x);
    const zw_zw = mul(z_z, w_w);
    const xz_yz = mul(x_y, z_z);
    const yw_negXw = v128.xor(mul(y_x, w_w), negateHigh);
    const m00_m11 = sub(one, mul(add(yy_xx, zz_zz), k));
    const m10_m01 = mul(add(xy_xy, v128.xor(zw_zw, negateHigh)), k);
    const m02_m12 = mul(add(xz_yz, yw_negXw), k);
    const m22_m22 = sub(one, mul(xxyy, k));
    let m00_m01 = f64x2.shuffle(m00_m11, m10_m01, 0, 3);
    let m10_m11 = f64x2.shuffle(m10_m01, m00_m11, 0, 3);
    let m20_m21 = mul(sub(xz_yz, yw_negXw), k);

    if (own & SHEARED) {
      const shear = shears + row * (SHEAR * 8);
      const alongX = v128.load64_zero(shear);
      const alongY = v128.load64_lane(shear, v128.load64_zero(shear, 8), 1, 24);
      const alongZ = v128.load64_lane(shear, v128.load64_zero(shear, 16), 1, 32);
      m00_m01 = shearRow(m00_m01, lows(m02_m12, m02_m12), alongX, alongY, alongZ);
      m10_m11 = shearRow(m10_m11, highs(m02_m12, m02_m12), alongX, alongY, alongZ);
      m20_m21 = shearRow(m20_m21, m22_m22, alongX, alongY, alongZ);
    }

    const sx_sy = v128.load(scales + row * 24);
    const sz_sz = v128.load64_splat(scales + row * 24, 16);
    const px_py = v128.load(positions + row * 24);
    const scaled = mul(m02_m12, sz_sz);
    const a0 = mul(m00_m01, sx_sy);
    const b0 = mul(m10_m11, sx_sy);
    const c0 = mul(m20_m21, sx_sy);
    const a1 = lows(scaled, px_py);
    const b1 = highs(scaled, px_py);
    const c1 = v128.load64_lane(positions + row * 24, mul(m22_m22, sz_sz), 1, 16);

    const above = worlds + parent * (WORLD * 8);
    const out = worlds + row * (WORLD * 8);
    inline.always(storeRow(out, above, a0, a1, b0, b1, c0, c1));
    inline.always(storeRow(out + 32, above + 32, a0, a1, b0, b1, c0, c1));
    inline.always(storeRow(out + 64, above + 64, a0, a1, b0, b1, c0, c1));
  }
}

function shearRow(first: v128, third: v128, alongX: v128, alongY: v128, alongZ: v128): v128 {
  return add(add(mul(lows(first, first), alongX), mul(highs(first, first), alongY)), mul(third, alongZ));
}
