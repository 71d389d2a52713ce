// The three interpolations of glTF 2.0, appendix C.
import { type Track, widthOf } from '../../graph/resources/clip.ts';

/** Quaternions nearer than this, by their dot product, are mixed straight: the sine of their angle is too small to divide by. */
const NEARLY_SAME = 1 - 1e-9;

/** Writes the track's value at `time` to `out`. Before the first key and after the last, it is that key's. */
export function sampleTrack(track: Track, time: number, out: Float64Array): void {
  const { times, values, interpolation } = track;
  const width = widthOf(track);
  const isCubic = interpolation === 'cubic';
  const stride = isCubic ? width * 3 : width;
  const key = lastKeyUpTo(times, time);
  const from = key * stride + (isCubic ? width : 0);
  const to = from + stride;
  if (interpolation === 'step' || key === times.length - 1 || time <= times[key]) {
    for (let i = 0; i < width; i++) out[i] = values[from + i];
    return;
  }
  const span = times[key + 1] - times[key];
  const t = (time - times[key]) / span;
  if (isCubic) {
    const ease = t * t * (3 - 2 * t);
    const leaving = span * t * (1 - t) ** 2;
    const arriving = span * t * t * (t - 1);
    for (let i = 0; i < width; i++) {
      const tangents = leaving * values[from + width + i] + arriving * values[to - width + i];
      out[i] = (1 - ease) * values[from + i] + ease * values[to + i] + tangents;
    }
    return;
  }
  let [fromWeight, toWeight] = [1 - t, t];
  if (width === 4) {
    let dot = 0;
    for (let i = 0; i < 4; i++) dot += values[from + i] * values[to + i];
    if (Math.abs(dot) < NEARLY_SAME) {
      const angle = Math.acos(Math.abs(dot));
      fromWeight = Math.sin(angle * (1 - t)) / Math.sin(angle);
      toWeight = Math.sin(angle * t) / Math.sin(angle);
    }
    if (dot < 0) toWeight = -toWeight;
  }
  for (let i = 0; i < width; i++) out[i] = fromWeight * values[from + i] + toWeight * values[to + i];
}

/** 0 if every key is later. */
function lastKeyUpTo(times: Float64Array, time: number): number {
  let low = 0;
  for (let high = times.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}
