import {
  CUBIC,
  LANE,
  LANE_FORM,
  LANE_KEYS,
  LANE_TIMES,
  LANE_VALUES,
  OTHER,
  QUATERNION,
  SCALE,
  SLERP_ERROR,
  SLOT,
  STEP,
  TURNS,
  WIDTH_SHIFT,
} from '../../animation/layout';
import { MIRRORED, NO_AREA, NO_SIZE } from '../../layout';
import { rowOf } from './rows';

function dot(a: usize, b: usize): f64 {
  const sums = f64x2.add(f64x2.mul(v128.load(a), v128.load(b)), f64x2.mul(v128.load(a, 16), v128.load(b, 16)));
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}

function combine(out: usize, a: usize, ofA: v128, b: usize, ofB: v128): void {
  v128.store(out, f64x2.add(f64x2.mul(v128.load(a), ofA), f64x2.mul(v128.load(b), ofB)));
  v128.store(out, f64x2.add(f64x2.mul(v128.load(a, 16), ofA), f64x2.mul(v128.load(b, 16), ofB)), 16);
}

function copy(out: usize, from: usize): void {
  v128.store(out, v128.load(from));
  v128.store(out, v128.load(from, 16), 16);
}

/** The twin says where the series comes from. */
function mix(out: usize, a: usize, b: usize, t: f64, turns: bool): void {
  let weights = f64x2.replace_lane(f64x2.splat(1 - t), 1, t);
  if (turns) {
    const cosine = inline.always(dot(a, b));
    const gap = abs(cosine) - 1;
    const squares = f64x2.mul(weights, weights);
    let term = weights;
    for (let i: f64 = 1, bound = gap * -0.5; bound > SLERP_ERROR; i++, bound *= gap * -0.5) {
      term = f64x2.mul(term, f64x2.mul(f64x2.sub(squares, f64x2.splat(i * i)), f64x2.splat(gap / (i * (i + i + 1)))));
      weights = f64x2.add(weights, term);
    }
    if (cosine < 0) weights = f64x2.replace_lane(weights, 1, -f64x2.extract_lane(weights, 1));
  }
  inline.always(combine(out, a, f64x2.shuffle(weights, weights, 0, 0), b, f64x2.shuffle(weights, weights, 1, 1)));
}

function spline(out: usize, from: usize, width: usize, t: f64, span: f64, turns: bool): void {
  const ease = t * t * (3 - 2 * t);
  const one = f64x2.splat(1);
  const leaving = f64x2.splat(span * t * (1 - t) * (1 - t));
  const arriving = f64x2.splat(span * t * t * (t - 1));
  inline.always(combine(out, from, f64x2.splat(1 - ease), from + width * 3, f64x2.splat(ease)));
  inline.always(combine(out, out, one, from + width, leaving));
  inline.always(combine(out, out, one, from + width * 2, arriving));
  if (!turns) return;
  const length = sqrt(inline.always(dot(out, out)));
  if (length > SLERP_ERROR) inline.always(combine(out, out, f64x2.splat(1 / length), out, f64x2.splat(0)));
  else inline.always(copy(out, from));
}

export function sampleLanes(clip: usize, count: u32, timeAt: usize, out: usize): void {
  const time = load<f64>(timeAt);
  let searched: u32 = 0;
  let key: u32 = 0;
  let span: f64 = 0;
  let t: f64 = 0;
  for (let lane = clip, end = clip + count * (LANE * 4); lane < end; lane += LANE * 4, out += 32) {
    if (load<u32>(lane, LANE_TIMES * 4) !== searched) {
      searched = load<u32>(lane, LANE_TIMES * 4);
      const times = clip + searched * 8;
      const keys = load<u32>(lane, LANE_KEYS * 4);
      key = 0;
      for (let left = keys; left > 1; left -= left >> 1) {
        const middle = key + (left >> 1);
        key = select<u32>(middle, key, load<f64>(times + middle * 8) <= time);
      }
      const start = load<f64>(times + key * 8);
      span = load<f64>(times + key * 8, 8) - start;
      t = key + 1 < keys && time > start ? (time - start) / span : 0;
    }
    const form = load<u32>(lane, LANE_FORM * 4);
    const width = (form >> WIDTH_SHIFT) * 8;
    const from = clip + load<u32>(lane, LANE_VALUES * 4) * 8 + key * select<u32>(width * 3, width, form & CUBIC);
    if (t === 0 || (form & STEP) !== 0) inline.always(copy(out, from));
    else if (form & CUBIC) spline(out, from, width, t, span, (form & TURNS) !== 0);
    else inline.always(mix(out, from, from + width, t, (form & TURNS) !== 0));
  }
}

export function blendLanes(
  samples: usize,
  count: u32,
  map: usize,
  slots: usize,
  values: usize,
  shares: usize,
  weightAt: usize,
): void {
  const weight = load<f64>(weightAt);
  for (const end = map + count * 4; map < end; map += 4, samples += 32) {
    const slot = load<u32>(map);
    const value = values + slot * 32;
    const share = load<f64>(shares + slot * 8);
    store<f64>(shares + slot * 8, share > 0 ? share + weight : weight);
    const turns = load<u32>(slots + slot * (SLOT * 4), 4) === QUATERNION;
    if (share > 0) inline.always(mix(value, value, samples, weight / (share + weight), turns));
    else inline.always(copy(value, samples));
  }
}

function scaleFlags(scale: usize): u32 {
  const x = load<f64>(scale);
  const y = load<f64>(scale, 8);
  const z = load<f64>(scale, 16);
  const zeros = <u32>(x === 0) + <u32>(y === 0) + <u32>(z === 0);
  const mirrors = <u32>(x < 0) ^ <u32>(y < 0) ^ <u32>(z < 0);
  return (mirrors * MIRRORED) | (zeros >= 2 ? NO_AREA : 0) | (zeros === 3 ? NO_SIZE : 0);
}

export function writePoses(
  slots: usize,
  count: u32,
  values: usize,
  rowOfIndex: usize,
  positions: usize,
  quaternions: usize,
  scales: usize,
  flags: usize,
  dirty: usize,
): u32 {
  let writes: u32 = 0;
  for (const end = values + count * 32; values < end; values += 32, slots += SLOT * 4) {
    const channel = load<u32>(slots, 4);
    if (channel === OTHER) continue;
    const row = inline.always(rowOf(load<u32>(slots), rowOfIndex));
    if (row === 0) continue;
    const last: usize = channel === QUATERNION ? 16 : 8;
    const out = channel === QUATERNION ? quaternions + row * 32 : (channel === SCALE ? scales : positions) + row * 24;
    const low = v128.load(values);
    const high = v128.load(values + last);
    if (!v128.any_true(v128.or(f64x2.ne(low, v128.load(out)), f64x2.ne(high, v128.load(out + last))))) continue;
    v128.store(out, low);
    v128.store(out + last, high);
    if (channel === SCALE) {
      const kept = <u32>load<u8>(flags + row * 2) & ~(MIRRORED | NO_AREA | NO_SIZE);
      store<u8>(flags + row * 2, kept | inline.always(scaleFlags(values)));
    }
    const word = dirty + (row >> 5) * 4;
    store<u32>(word, load<u32>(word) | (1 << row));
    writes++;
  }
  return writes;
}
