import type { Vec3 } from 'helio-scene';

/** The angles, in radians, from which `quaternionFromEuler` makes the turn, in its default order. */
export function eulerOf(quaternion: ArrayLike<number>): Vec3 {
  const [x, y, z, w] = Array.from(quaternion);
  // The half sum and half difference of the outer angles, which stay exact at the poles.
  const [sum, difference] = [Math.hypot(x + z, w + y), Math.hypot(x - z, w - y)];
  const halfSum = Math.atan2(x + z, w + y);
  const halfDifference = Math.atan2(x - z, w - y);
  const middle = 2 * Math.atan2(sum, difference) - Math.PI / 2;
  // At a pole, X and Z turn about one axis, and X takes it all.
  if (Math.min(sum, difference) < POLE) return [wrapped(2 * (sum > difference ? halfSum : halfDifference)), middle, 0];
  return [wrapped(halfSum + halfDifference), middle, wrapped(halfSum - halfDifference)];
}

/** A quaternion from a file is rounded to floats. */
const POLE = 1e-7;

const wrapped = (angle: number) => Math.atan2(Math.sin(angle), Math.cos(angle));
