import type { Eye } from '../render-feed.ts';

const MAX_CASCADES = 4;
/** Each cascade reaches up to this many times as far as the one before, so its texels are as many times as coarse. */
const MAX_RATIO = 4;
/** A range whose ends differ by less than this gains too little from another pass over the casters. */
const MIN_RATIO = 3;
/** Limits move in steps of this factor, so that shadows hold still while the camera or the scene's edge moves. */
const STEP = Math.SQRT2;
/** Keeps the scene out of the band in which the last cascade fades. */
const MARGIN = 1.125;

/**
 * The depths at which a sun's cascades start and end, ascending; none if there is nothing to shade. They cover only
 * the depths at which the scene's `box` lies, so a camera needs no far plane and a small model gets sharp shadows.
 */
export function splitDepths(eye: Eye, box: ArrayLike<number>, shadowDistance: number): number[] {
  const { position, back } = eye;
  let [nearest, deepest, squared] = [0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const ends = [box[axis] - position[axis], box[axis + 3] - position[axis]];
    nearest -= Math.max(ends[0] * back[axis], ends[1] * back[axis]);
    deepest -= Math.min(ends[0] * back[axis], ends[1] * back[axis]);
    squared += Math.max(ends[0] ** 2, ends[1] ** 2);
  }
  const limit = Math.min(eye.far + (eye.far - eye.near) * (MARGIN - 1), shadowDistance);
  if (!(Math.max(nearest, eye.near) < Math.min(deepest, limit))) return [];

  if (eye.orthographic) {
    const across = Math.hypot(eye.maxX - eye.minX, eye.maxY - eye.minY);
    const step = 2 ** Math.ceil(Math.log2(Math.max(deepest - nearest, across) / 8));
    const near = Math.max(Math.floor(nearest / step) * step, eye.near);
    const far = Math.min((Math.ceil(deepest / step) + 2) * step, limit);
    const count = Math.min(Math.ceil((far - near) / across), MAX_CASCADES);
    return Array.from({ length: count + 1 }, (_, i) => near + ((far - near) * i) / count);
  }
  const inSteps = (depth: number, round: (steps: number) => number) => STEP ** round(Math.log(depth) / Math.log(STEP));
  const near = nearest > eye.near ? Math.max(inSteps(nearest, Math.floor), eye.near) : eye.near;
  // Distance, unlike depth, does not change when the camera turns.
  const far = Math.min(inSteps(Math.sqrt(squared) * MARGIN, Math.ceil), limit);
  const count = Math.min(Math.ceil(Math.log(far / near) / Math.log(MIN_RATIO)), MAX_CASCADES);
  const ratio = Math.min((far / near) ** (1 / count), MAX_RATIO);
  return Array.from({ length: count + 1 }, (_, i) => (i === 0 ? near : far / ratio ** (count - i)));
}
