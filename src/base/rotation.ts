import { checkChoice, checkNumber, checkNumbers, checkVec3 } from './arguments.ts';
import { invalid } from './errors.ts';
import { addScaled, cross, dot, length, normalized, perpendicular, type Quat, subtract, type Vec3 } from './vectors.ts';

/** Three right-handed unit axes at right angles. */
export type Frame = [x: Vec3, y: Vec3, z: Vec3];

/** The axes in the order in which they are turned about, each already turned by those before it. */
export type EulerOrder = 'XYZ' | 'XZY' | 'YXZ' | 'YZX' | 'ZXY' | 'ZYX';

/** Directions less than this many radians apart give no third one. */
const PARALLEL = 1e-12;

/** The turn of `angle` radians about `axis`, anticlockwise when the axis points at the viewer. */
export function quaternionFromAxisAngle(axis: ArrayLike<number>, angle: number): Quat {
  const [x, y, z] = checkDirection('axis', axis);
  const sine = Math.sin(checkNumber('angle', angle) / 2);
  return [x * sine + 0, y * sine + 0, z * sine + 0, Math.cos(angle / 2)];
}

/** The turn by the angles about X, Y and Z, in radians. Orders mean what they do in three.js: `'XYZ'` is `Rx · Ry · Rz`. */
export function quaternionFromEuler(angles: ArrayLike<number>, order: EulerOrder = 'XYZ'): Quat {
  const checked = checkVec3('angles', angles);
  const turns = [...checkChoice('order', order, ['XYZ', 'XZY', 'YXZ', 'YZX', 'ZXY', 'ZYX'])].map((letter) => {
    const axis = 'XYZ'.indexOf(letter);
    return quaternionFromAxisAngle([+(axis === 0), +(axis === 1), +(axis === 2)], checked[axis]);
  });
  return turns.reduce(multiplyQuaternions);
}

/** The turn that points −Z from `eye` at `target`, with +Y as near to `up` as it can be. */
export function quaternionFromLookAt(
  eye: ArrayLike<number>,
  target: ArrayLike<number>,
  up: ArrayLike<number> = [0, 1, 0],
): Quat {
  const back = subtract(checkVec3('eye', eye), checkVec3('target', target));
  if (length(back) === 0) throw invalid('target', 'apart from the point that looks at it', target);
  return quaternionFromFrame(frameFromAxes([0, 0, 0], checkDirection('up', up), back));
}

/** The turn `b` followed by the turn `a`. */
export function multiplyQuaternions(a: ArrayLike<number>, b: ArrayLike<number>): Quat {
  const [x, y, z, w] = checkNumbers('a', a, 4);
  const [X, Y, Z, W] = checkNumbers('b', b, 4);
  return [
    w * X + x * W + y * Z - z * Y,
    w * Y + y * W + z * X - x * Z,
    w * Z + z * W + x * Y - y * X,
    w * W - x * X - y * Y - z * Z,
  ];
}

export function checkDirection(name: string, value: ArrayLike<number>): Vec3 {
  const direction = normalized(checkVec3(name, value));
  if (length(direction) === 0) throw invalid(name, 'a direction, which is not zero', value);
  return direction;
}

/** Returns the quaternion at length 1. */
export function checkQuaternion(name: string, value: ArrayLike<number>): Quat {
  const [x, y, z, w] = checkNumbers(name, value, 4);
  const size = Math.hypot(x, y, z, w);
  if (size === 0 || size === Infinity) throw invalid(name, 'a rotation, whose length is not zero', value);
  return [x / size, y / size, z / size, w / size];
}

/** `q` must have length 1. */
export function frameFromQuaternion([x, y, z, w]: Quat): Frame {
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
    [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
    [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
  ];
}

/** Shepperd's method: starts from the largest component, so that nothing small is divided by. */
export function quaternionFromFrame([x, y, z]: Frame): Quat {
  const trace = x[0] + y[1] + z[2];
  const largest = Math.max(trace, x[0], y[1], z[2]);
  let q: Quat;
  if (largest === trace) q = [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + trace];
  else if (largest === x[0]) q = [1 + 2 * x[0] - trace, x[1] + y[0], z[0] + x[2], y[2] - z[1]];
  else if (largest === y[1]) q = [x[1] + y[0], 1 + 2 * y[1] - trace, y[2] + z[1], z[0] - x[2]];
  else q = [z[0] + x[2], y[2] + z[1], 1 + 2 * z[2] - trace, x[1] - y[0]];
  const size = Math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]) * (q[3] < 0 ? -1 : 1);
  return [q[0] / size + 0, q[1] / size + 0, q[2] / size + 0, q[3] / size + 0];
}

/**
 * The frame whose Z runs along `z`, and whose Y is as near to `y` as it can be. Z comes first because
 * cameras and lights point along it. An axis that is zero, or parallel to another, is made up.
 */
export function frameFromAxes(x: Vec3, y: Vec3, z: Vec3): Frame {
  const [unitX, unitY] = [normalized(x), normalized(y)];
  const back = unitOrNull(normalized(z)) ?? unitOrNull(cross(unitX, unitY)) ?? axisBeside(unitOrNull(unitX) ?? unitY);
  const rough = unitOrNull(across(unitY, back)) ?? unitOrNull(cross(back, unitX)) ?? perpendicular(back);
  // The first pass leaves rounding that grows as `y` nears `z`.
  const up = normalized(across(rough, back));
  return [cross(up, back), up, back];
}

const across = (v: Vec3, unit: Vec3): Vec3 => addScaled(v, unit, -dot(v, unit));

const unitOrNull = (v: Vec3): Vec3 | null => (length(v) > PARALLEL ? normalized(v) : null);

/** The direction nearest to +Z that is at a right angle to `unit`, which may be zero. */
const axisBeside = (unit: Vec3): Vec3 => unitOrNull(across([0, 0, 1], unit)) ?? perpendicular(unit);
