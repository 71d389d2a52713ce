import { clamp } from '../base/clamp.ts';
import type { Frame } from '../base/rotation.ts';
import { addScaled, cross, dot, length, normalized, perpendicular, scaled, type Vec3 } from '../base/vectors.ts';

export const QUARTER_TURN = Math.PI / 2;

/**
 * The level frame of a camera whose Z axis was `back`, after it has turned by `yaw` about `up` and raised that axis by
 * `lift`, to an elevation within the limits. `right` tells the heading when it looks straight up or down.
 */
export function turned(
  back: ArrayLike<number>,
  right: ArrayLike<number>,
  up: Vec3,
  [yaw, lift]: [number, number],
  [minElevation, maxElevation] = [-QUARTER_TURN, QUARTER_TURN],
): Frame {
  const across = cross(up, back);
  const level = [across, addScaled(right, up, -dot(right, up))].find((axis) => length(axis) > 1e-6);
  const oldX = level ? normalized(level) : perpendicular(up);
  const x = addScaled(scaled(oldX, Math.cos(yaw)), cross(up, oldX), Math.sin(yaw));
  const elevation = clamp(Math.atan2(dot(back, up), length(across)) + lift, minElevation, maxElevation);
  const z = addScaled(scaled(cross(x, up), Math.cos(elevation)), up, Math.sin(elevation));
  return [x, cross(z, x), z];
}
