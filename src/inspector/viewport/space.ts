// Vectors and linear maps. The library's own are no part of its public API, which is all that the inspector uses.
import type { Quat, Vec3 } from 'helio-scene';
import { multiplyQuaternions } from 'helio-scene/math';

/** A place on the page, in CSS pixels. */
export type Vec2 = [x: number, y: number];
export type Vector = ArrayLike<number>;
/** A linear map, as what becomes of X, Y and Z. */
export type Axes = [x: Vec3, y: Vec3, z: Vec3];

const each = <T>(make: (i: number) => T): [T, T, T] => [make(0), make(1), make(2)];

export const WORLD_AXES: Axes = each((axis) => each((i) => +(i === axis)));

export const dot = (u: Vector, v: Vector): number => u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
export const length = (v: Vector): number => Math.hypot(v[0], v[1], v[2]);
export const scaled = (v: Vector, by: number): Vec3 => each((i) => v[i] * by);
/** `u + v · by` */
export const addScaled = (u: Vector, v: Vector, by: number): Vec3 => each((i) => u[i] + v[i] * by);
export const subtract = (u: Vector, v: Vector): Vec3 => addScaled(u, v, -1);
export const middleOf = (u: Vector, v: Vector): Vec3 => each((i) => (u[i] + v[i]) / 2);
/** Zero stays zero. */
export const normalized = (v: Vector): Vec3 => scaled(v, 1 / (length(v) || 1));
export const cross = (u: Vector, v: Vector): Vec3 =>
  each((i) => u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]);

export const mapped = ([x, y, z]: Axes, v: Vector): Vec3 => each((i) => x[i] * v[0] + y[i] * v[1] + z[i] * v[2]);

/** The map that applies `inner`, then `outer`. */
export const composed = (outer: Axes, inner: Axes): Axes => each((axis) => mapped(outer, inner[axis]));

/** Null if the map flattens space, but for rounding. */
export function inverted(axes: Axes): Axes | null {
  const rows = each((i) => cross(axes[(i + 1) % 3], axes[(i + 2) % 3]));
  const volume = dot(axes[0], rows[0]);
  if (!(Math.abs(volume) > 1e-14 * length(axes[0]) * length(axes[1]) * length(axes[2]))) return null;
  return each((axis) => each((i) => rows[i][axis] / volume));
}

/** Of 16 column-major numbers. */
export const axesOfMatrix = (matrix: Vector): Axes => each((axis) => each((i) => matrix[axis * 4 + i]));

export function axesOfTurn(turn: Quat): Axes {
  const back = [-turn[0], -turn[1], -turn[2], turn[3]];
  const turned = (axis: Vec3) => multiplyQuaternions(multiplyQuaternions(turn, [...axis, 0]), back);
  return each((axis) => turned(WORLD_AXES[axis]).slice(0, 3) as Vec3);
}
