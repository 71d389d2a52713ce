/** Two numbers, as a result. */
export type Vec2 = [x: number, y: number];
/** A point, a direction or a scale, as a result. Arguments may be any `ArrayLike<number>`. */
export type Vec3 = [x: number, y: number, z: number];
/** A rotation, as a quaternion of length 1. */
export type Quat = [x: number, y: number, z: number, w: number];
/** Linear, with straight alpha. */
export type Color = [r: number, g: number, b: number, a: number];

/** An array or typed array that a getter fills. */
export interface NumberArray {
  /** A typed array must have room for the result; a plain array grows. */
  readonly length: number;
  /** Written from 0 on. */
  [index: number]: number;
}

/** A box whose faces lie along the axes. */
export interface Bounds {
  /** The corner of the least x, y and z. */
  min: Vec3;
  /** The corner of the greatest x, y and z. */
  max: Vec3;
}

/** A box whose faces lie along the axes, as an argument. */
export interface BoundsLike {
  /** The corner of the least x, y and z. */
  min: ArrayLike<number>;
  /** The corner of the greatest x, y and z. */
  max: ArrayLike<number>;
}

/** A ball, as an argument. */
export interface SphereLike {
  /** x, y, z. */
  center: ArrayLike<number>;
  /** 0 or more. */
  radius: number;
}

type Vector = ArrayLike<number>;

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const subtract = (a: Vector, b: Vector): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

export const scaled = (a: Vector, by: number): Vec3 => [a[0] * by, a[1] * by, a[2] * by];

/** `a + b · by` */
export const addScaled = (a: Vector, b: Vector, by: number): Vec3 => [
  a[0] + b[0] * by,
  a[1] + b[1] * by,
  a[2] + b[2] * by,
];

export const cross = (a: Vector, b: Vector): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export function length(a: Vector): number {
  const squared = dot(a, a);
  // `hypot` is many times slower, and needed only where the squares overflow or vanish.
  return squared > 1e-280 && squared < 1e280 ? Math.sqrt(squared) : Math.hypot(a[0], a[1], a[2]);
}

/** `a` at length 1; zero stays zero. */
export function normalized(a: Vector): Vec3 {
  const size = length(a) || 1;
  return [a[0] / size, a[1] / size, a[2] / size];
}

/** Some unit vector at a right angle to the unit vector `a`. */
export function perpendicular(a: Vector): Vec3 {
  const other = Math.abs(a[1]) < 0.9 ? [0, 1, 0] : [0, 0, -Math.sign(a[1])];
  return normalized(addScaled(other, a, -dot(a, other)));
}

/** Copies `count` numbers, from `at` on, to the start of `out`. */
export function copyOut(from: Vector, at: number, count: number, out: NumberArray): NumberArray {
  for (let i = 0; i < count; i++) out[i] = from[at + i];
  return out;
}
