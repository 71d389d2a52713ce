// The three interpolations of glTF 2.0, appendix C, and the mixing of their results.
import type { Heap } from '../../memory/heap.ts';
import { MIRRORED, NO_AREA, NO_SIZE } from '../layout.ts';
import { scaleFlags } from '../twins/bulk.ts';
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
} from './layout.ts';
import { rowOf } from './rows.ts';
import type { AnimationKernels } from './signatures.ts';

/** The share of the way between two values, and the time between their keys. As arguments they would be boxed. */
const between = /* @__PURE__ */ new Float64Array(2);

const dot = (f64: Float64Array, a: number, b: number): number =>
  f64[a] * f64[b] + f64[a + 2] * f64[b + 2] + (f64[a + 1] * f64[b + 1] + f64[a + 3] * f64[b + 3]);

function copy(f64: Float64Array, out: number, from: number): void {
  for (let i = 0; i < 4; i++) f64[out + i] = f64[from + i];
}

/**
 * A turn's weights, sin(tθ) / sin θ, are summed as a series in cos θ − 1, which needs no angle and
 * ends after a few terms for keys that are near each other. Eberly 2011, "A Fast and Accurate Algorithm for Computing SLERP".
 */
function mix(f64: Float64Array, out: number, a: number, b: number, turns: boolean): void {
  const t = between[0];
  let ofA = 1 - t;
  let ofB = t;
  if (turns) {
    const cosine = dot(f64, a, b);
    const gap = Math.abs(cosine) - 1;
    let termA = ofA;
    let termB = ofB;
    for (let i = 1, bound = gap * -0.5; bound > SLERP_ERROR; i++, bound *= gap * -0.5) {
      const factor = gap / (i * (i + i + 1));
      termA *= ((1 - t) * (1 - t) - i * i) * factor;
      termB *= (t * t - i * i) * factor;
      ofA += termA;
      ofB += termB;
    }
    if (cosine < 0) ofB = -ofB;
  }
  for (let i = 0; i < 4; i++) f64[out + i] = f64[a + i] * ofA + f64[b + i] * ofB;
}

function spline(f64: Float64Array, out: number, from: number, width: number, turns: boolean): void {
  const t = between[0];
  const ease = t * t * (3 - 2 * t);
  const leaving = between[1] * t * (1 - t) * (1 - t);
  const arriving = between[1] * t * t * (t - 1);
  for (let i = 0, at = from; i < 4; i++, at++) {
    f64[out + i] =
      f64[at] * (1 - ease) + f64[at + width * 3] * ease + f64[at + width] * leaving + f64[at + width * 2] * arriving;
  }
  if (!turns) return;
  // A curve can pass through zero, which is no rotation.
  const length = Math.sqrt(dot(f64, out, out));
  if (length > SLERP_ERROR) for (let i = 0; i < 4; i++) f64[out + i] *= 1 / length;
  else copy(f64, out, from);
}

export const curveTwins = (heap: Heap): Pick<AnimationKernels, 'sampleLanes' | 'blendLanes' | 'writePoses'> => ({
  sampleLanes(clip, count, timeAt, outAt) {
    const { i32, f64 } = heap;
    const time = f64[timeAt >> 3];
    let searched = 0;
    let key = 0;
    for (let i = 0, lane = clip >> 2, out = outAt >> 3; i < count; i++, lane += LANE, out += 4) {
      if (i32[lane + LANE_TIMES] !== searched) {
        searched = i32[lane + LANE_TIMES];
        const times = (clip >> 3) + searched;
        const keys = i32[lane + LANE_KEYS];
        key = 0;
        for (let left = keys; left > 1; left -= left >> 1) if (f64[times + key + (left >> 1)] <= time) key += left >> 1;
        const start = f64[times + key];
        between[1] = f64[times + key + 1] - start;
        between[0] = key + 1 < keys && time > start ? (time - start) / between[1] : 0;
      }
      const form = i32[lane + LANE_FORM];
      const width = form >> WIDTH_SHIFT;
      const from = (clip >> 3) + i32[lane + LANE_VALUES] + key * (form & CUBIC ? width * 3 : width);
      if (between[0] === 0 || form & STEP) copy(f64, out, from);
      else if (form & CUBIC) spline(f64, out, from, width, (form & TURNS) !== 0);
      else mix(f64, out, from, from + width, (form & TURNS) !== 0);
    }
  },

  blendLanes(samples, count, map, slots, values, shares, weightAt) {
    const { i32, f64 } = heap;
    const weight = f64[weightAt >> 3];
    for (let i = 0; i < count; i++) {
      const slot = i32[(map >> 2) + i];
      const value = (values >> 3) + slot * 4;
      const sample = (samples >> 3) + i * 4;
      const share = f64[(shares >> 3) + slot];
      f64[(shares >> 3) + slot] = share > 0 ? share + weight : weight;
      between[0] = weight / (share + weight);
      if (share > 0) mix(f64, value, value, sample, i32[(slots >> 2) + slot * SLOT + 1] === QUATERNION);
      else copy(f64, value, sample);
    }
  },

  writePoses(slots, count, values, rowOfIndex, positions, quaternions, scales, flags, dirty) {
    const { u8, i32, f64 } = heap;
    let writes = 0;
    for (let i = 0, slot = slots >> 2, value = values >> 3; i < count; i++, slot += SLOT, value += 4) {
      const channel = i32[slot + 1];
      const row = channel === OTHER ? 0 : rowOf(i32, i32[slot], rowOfIndex);
      if (row === 0) continue;
      const width = channel === QUATERNION ? 4 : 3;
      const out = ((width === 4 ? quaternions : channel === SCALE ? scales : positions) >> 3) + row * width;
      let same = 0;
      while (same < width && f64[out + same] === f64[value + same]) same++;
      if (same === width) continue;
      for (let k = 0; k < width; k++) f64[out + k] = f64[value + k];
      if (channel === SCALE) {
        const kept = u8[flags + row * 2] & ~(MIRRORED | NO_AREA | NO_SIZE);
        u8[flags + row * 2] = kept | scaleFlags(f64[value], f64[value + 1], f64[value + 2]);
      }
      i32[(dirty >> 2) + (row >> 5)] |= 1 << row;
      writes++;
    }
    return writes;
  },
});
