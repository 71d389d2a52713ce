import { type Affine, affineFromAxes, columnOf } from './affine.ts';
import { invalid } from './errors.ts';
import { frameFromAxes, frameFromQuaternion, quaternionFromFrame } from './rotation.ts';
import { dot, length, type Quat, type Vec3 } from './vectors.ts';

/** `translate(position) · rotate(quaternion) · shear · scale(scale)` */
export interface Decomposed {
  position: ArrayLike<number>;
  quaternion: ArrayLike<number>;
  scale: ArrayLike<number>;
  /** The unit X axis and the y and z of the unit Y axis, in the rotation's frame; null if they are the frame's own. */
  shear: number[] | null;
}

/** Axes nearer than this to a right angle are sheared by rounding alone. At the Earth's radius it is 0.6 µm. */
const SHEAR_TOLERANCE = 1e-13;

/** Splits any affine map, a flat one too, with no loss. A mirror goes into the scale along X. */
export function decompose(m: Affine): Decomposed {
  const [x, y, z] = [columnOf(m, 0), columnOf(m, 1), columnOf(m, 2)];
  const frame = frameFromAxes(x, y, z);
  const scale: Vec3 = [dot(x, frame[0]) < 0 ? -length(x) : length(x), length(y), length(z)];
  if (!scale.every(Number.isFinite)) throw invalid('matrix', 'one whose axes have a finite length', m);
  const [xx, xy, xz] = scale[0] === 0 ? [1, 0, 0] : frame.map((axis) => dot(x, axis) / scale[0]);
  const [, yy, yz] = scale[1] === 0 ? [0, 1, 0] : frame.map((axis) => dot(y, axis) / scale[1]);
  const sheared = Math.max(Math.abs(xy), Math.abs(xz), Math.abs(yz)) > SHEAR_TOLERANCE;
  return {
    position: columnOf(m, 3),
    quaternion: quaternionFromFrame(frame),
    scale,
    shear: sheared ? [xx, xy, xz, yy, yz] : null,
  };
}

/** The way back, with no shear. The quaternion may have any length; one of none is no turn. */
export function affineFromPose(
  position: ArrayLike<number>,
  turn: ArrayLike<number>,
  scale: ArrayLike<number>,
): number[] {
  const size = Math.hypot(turn[0], turn[1], turn[2], turn[3]);
  const unit: Quat = size === 0 ? [0, 0, 0, 1] : [turn[0] / size, turn[1] / size, turn[2] / size, turn[3] / size];
  return affineFromAxes(position, frameFromQuaternion(unit), scale);
}
