import { type Frame, quaternionFromFrame } from '../../base/rotation.ts';
import { cross, dot, scaled, type Vec3 } from '../../base/vectors.ts';
import type { Fields, JsonList, JsonObject } from './json.ts';

// A pose:  | x y z | qx qy qz qw | sx sy sz |
export const POSE = 10;
export const ROTATION = 3;
export const SCALE = 7;

/** A quaternion written with two decimals is off by less, and is normalised without a warning. */
const LENGTH_TOLERANCE = 0.01;
/** Allows for a matrix that was inverted in single precision. */
const LAST_ROW_TOLERANCE = 1e-4;

/** The squares of three such numbers still add up to a double. */
const LARGEST_ENTRY = 1e153;

/** The cosine between the axes of a rotation that was rounded to floats is less. */
const ROUNDING_SKEW = 3e-7;
/** Further out, that rounding moves a node's descendants by more than a hundredth of a unit. */
const NEAR = 1e5;

export function identityPoses(count: number): Float64Array {
  const poses = new Float64Array(count * POSE);
  for (let at = 0; at < poses.length; at += POSE) {
    poses[at + ROTATION + 3] = poses[at + SCALE] = poses[at + SCALE + 1] = poses[at + SCALE + 2] = 1;
  }
  return poses;
}

export const hasTransform = ({ matrix, translation, rotation, scale }: Fields): boolean =>
  (matrix ?? translation ?? rotation ?? scale) != null;

/** Writes a node's pose over the identity at `at`, or else returns the matrix that it has in place of one. */
export function readPose(node: JsonObject, poses: Float64Array, at: number): readonly number[] | null {
  // Named reads of `fields` are several times as fast as the keyed ones behind the checked methods.
  const { fields } = node;
  const matrix = fields.matrix == null ? null : readMatrix(node);
  if (matrix) return matrix;
  if (fields.translation != null) copyNumbers(node, 'translation', fields.translation, 3, poses, at);
  if (fields.scale != null) copyNumbers(node, 'scale', fields.scale, 3, poses, at + SCALE);
  if (fields.rotation != null) {
    copyNumbers(node, 'rotation', fields.rotation, 4, poses, at + ROTATION);
    normalizeRotation(node, 'rotation', poses, at + ROTATION);
  }
  return null;
}

/** Whether no node has a translation so long that it matters how an ancestor's matrix was rounded. */
export function staysNear(nodes: JsonList): boolean {
  return (nodes.items as readonly Fields[]).every(({ matrix, translation }) => {
    const [numbers, at] = Array.isArray(matrix) ? [matrix, 12] : [translation, 0];
    return (
      !Array.isArray(numbers) || Math.abs(numbers[at]) + Math.abs(numbers[at + 1]) + Math.abs(numbers[at + 2]) < NEAR
    );
  });
}

/**
 * Writes the pose that a matrix stands for, unless it is flat or sheared by more than rounding. CAD exporters give
 * every node a matrix of floats, and a sheared node takes more time and memory in every stage.
 */
export function splitMatrix(m: readonly number[], poses: Float64Array, at: number): boolean {
  const [x, y, z]: Vec3[] = [
    [m[0], m[1], m[2]],
    [m[4], m[5], m[6]],
    [m[8], m[9], m[10]],
  ];
  const scaleX = Math.sqrt(dot(x, x)) * Math.sign(dot(x, cross(y, z)));
  const scaleY = Math.sqrt(dot(y, y));
  const scaleZ = Math.sqrt(dot(z, z));
  const frame: Frame = [scaled(x, 1 / scaleX), scaled(y, 1 / scaleY), scaled(z, 1 / scaleZ)];
  const skew =
    Math.abs(dot(frame[0], frame[1])) + Math.abs(dot(frame[1], frame[2])) + Math.abs(dot(frame[2], frame[0]));
  if (!(skew <= ROUNDING_SKEW && Number.isFinite(scaleX + scaleY + scaleZ))) return false;
  const quaternion = quaternionFromFrame(frame);
  for (let i = 0; i < 4; i++) poses[at + ROTATION + i] = quaternion[i];
  for (let i = 0; i < 3; i++) poses[at + i] = m[12 + i];
  poses[at + SCALE] = scaleX;
  poses[at + SCALE + 1] = scaleY;
  poses[at + SCALE + 2] = scaleZ;
  return true;
}

function copyNumbers(node: JsonObject, key: string, value: unknown, count: number, out: Float64Array, at: number) {
  let copied = 0;
  if (Array.isArray(value) && value.length === count) {
    for (; copied < count && Number.isFinite(value[copied]); copied++) out[at + copied] = value[copied];
  }
  if (copied < count) throw node.mismatch(key, `${count} finite numbers`, value);
}

export function normalizeRotation(owner: JsonObject, key: string, poses: Float64Array, at: number): void {
  let length = Math.sqrt(poses[at] ** 2 + poses[at + 1] ** 2 + poses[at + 2] ** 2 + poses[at + 3] ** 2);
  if (Math.abs(length - 1) > LENGTH_TOLERANCE) {
    const rotation = poses.subarray(at, at + 4);
    const largest = Math.max(...rotation.map(Math.abs));
    if (largest === 0) {
      owner.warn(key, 'a quaternion of all zeros was read as no rotation');
      rotation[3] = 1;
      return;
    }
    owner.warn(key, 'a quaternion that is not of length 1 was normalised');
    // The squares of very large or very small numbers do not fit a double.
    for (let i = 0; i < 4; i++) rotation[i] /= largest;
    length = Math.hypot(...rotation);
  }
  for (let i = at; i < at + 4; i++) poses[i] /= length;
}

/** Null for the identity, which some writers put on every node, even beside a translation that they mean. */
function readMatrix(node: JsonObject): readonly number[] | null {
  const matrix = node.numbers('matrix', 16);
  if (matrix.every((value, i) => value === (i % 5 === 0 ? 1 : 0))) return null;
  if (node.has('translation') || node.has('rotation') || node.has('scale')) {
    node.warn('matrix', 'the matrix is used, and the translation, rotation and scale beside it are not');
  }
  if (matrix.some((value) => Math.abs(value) > LARGEST_ENTRY)) {
    throw node.mismatch('matrix', 'one whose axes have a finite length', matrix);
  }
  const error = Math.abs(matrix[3]) + Math.abs(matrix[7]) + Math.abs(matrix[11]) + Math.abs(matrix[15] - 1);
  if (error > LAST_ROW_TOLERANCE) throw node.mismatch('matrix', 'column-major, with a last row of 0, 0, 0, 1', matrix);
  return error === 0 ? matrix : matrix.map((value, i) => (i % 4 < 3 ? value : Number(i === 15)));
}
