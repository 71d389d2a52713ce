// The benchmark's own quaternions, so that neither its worlds nor its model lean on an engine that it measures.

export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];

export const yaw = (angle: number): Quat => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];

export const multiply = ([x, y, z, w]: Quat, [X, Y, Z, W]: Quat): Quat => [
  w * X + x * W + y * Z - z * Y,
  w * Y + y * W + z * X - x * Z,
  w * Z + z * W + x * Y - y * X,
  w * W - x * X - y * Y - z * Z,
];

export const yawPitch = (around: number, up: number): Quat =>
  multiply(yaw(around), [Math.sin(up / 2), 0, 0, Math.cos(up / 2)]);

export function rotate(q: Quat, [x, y, z]: Vec3): Vec3 {
  const turned = multiply(multiply(q, [x, y, z, 0]), [-q[0], -q[1], -q[2], q[3]]);
  return [turned[0], turned[1], turned[2]];
}
