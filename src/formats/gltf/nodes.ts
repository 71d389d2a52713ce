import { MAX_RESOURCES } from '../../base/limits.ts';
import type { AssetNodes } from '../../scene/asset.ts';
import type { Document } from './document.ts';
import { readHierarchy } from './hierarchy.ts';
import type { JsonList, JsonObject } from './json.ts';

export interface SceneNodes {
  readonly nodes: AssetNodes;
  /** For each mesh and camera of the asset, its index in the file. They keep the file's order. */
  readonly usedMeshes: number[];
  readonly usedCameras: number[];
}

// A pose:  | x y z | qx qy qz qw | sx sy sz |
const POSE = 10;
const ROTATION = 3;
const SCALE = 7;

/** A quaternion written with two decimals is off by less, and is normalised without a warning. */
const LENGTH_TOLERANCE = 0.01;
/** Allows for a matrix that was inverted in single precision. */
const LAST_ROW_TOLERANCE = 1e-4;

/** Reads the chosen scene's nodes straight into columns. */
export function readNodes(document: Document, scene: number | string | undefined): SceneNodes {
  const { sourceIndex, parent } = readHierarchy(document, scene);
  const count = sourceIndex.length;
  const names = new Array<string>(count);
  const poses = new Float64Array(count * POSE);
  const matrices = new Map<number, ArrayLike<number>>();
  const mesh = new Int32Array(count).fill(-1);
  const camera = new Int32Array(count).fill(-1);

  for (let i = 0; i < count; i++) {
    const node = document.nodes.at(sourceIndex[i]);
    // Named reads of `fields` are several times as fast as the keyed ones behind the checked methods.
    const { fields } = node;
    names[i] = typeof fields.name === 'string' ? fields.name : node.string('name', '');
    if (fields.mesh != null) mesh[i] = node.index('mesh', document.meshes);
    if (fields.camera != null) camera[i] = node.index('camera', document.cameras);
    if (fields.skin != null) node.index('skin', document.skins);
    if (fields.extensions != null) document.extensionsOf(node);

    const at = i * POSE;
    poses[at + ROTATION + 3] = poses[at + SCALE] = poses[at + SCALE + 1] = poses[at + SCALE + 2] = 1;
    const matrix = fields.matrix == null ? null : readMatrix(node);
    if (matrix) {
      matrices.set(i, matrix);
      continue;
    }
    if (fields.translation != null) copyNumbers(node, 'translation', fields.translation, 3, poses, at);
    if (fields.scale != null) copyNumbers(node, 'scale', fields.scale, 3, poses, at + SCALE);
    if (fields.rotation != null) {
      copyNumbers(node, 'rotation', fields.rotation, 4, poses, at + ROTATION);
      normalizeRotation(node, poses, at + ROTATION);
    }
  }
  return {
    usedMeshes: renumber(mesh, document.meshes),
    usedCameras: renumber(camera, document.cameras),
    nodes: { count, parent, sourceIndex, names, poses, matrices, mesh, camera },
  };
}

function copyNumbers(node: JsonObject, key: string, value: unknown, count: number, out: Float64Array, at: number) {
  let copied = 0;
  if (Array.isArray(value) && value.length === count) {
    for (; copied < count && Number.isFinite(value[copied]); copied++) out[at + copied] = value[copied];
  }
  if (copied < count) throw node.mismatch(key, `${count} finite numbers`, value);
}

function normalizeRotation(node: JsonObject, poses: Float64Array, at: number): void {
  let length = Math.sqrt(poses[at] ** 2 + poses[at + 1] ** 2 + poses[at + 2] ** 2 + poses[at + 3] ** 2);
  if (Math.abs(length - 1) > LENGTH_TOLERANCE) {
    const rotation = poses.subarray(at, at + 4);
    const largest = Math.max(...rotation.map(Math.abs));
    if (largest === 0) {
      node.warn('rotation', 'a quaternion of all zeros was read as no rotation');
      rotation[3] = 1;
      return;
    }
    node.warn('rotation', 'a quaternion that is not of length 1 was normalised');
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
  const error = Math.abs(matrix[3]) + Math.abs(matrix[7]) + Math.abs(matrix[11]) + Math.abs(matrix[15] - 1);
  if (error > LAST_ROW_TOLERANCE) throw node.mismatch('matrix', 'column-major, with a last row of 0, 0, 0, 1', matrix);
  return error === 0 ? matrix : matrix.map((value, i) => (i % 4 < 3 ? value : Number(i === 15)));
}

/** Turns indices into `list` into indices among those that occur, and returns the ones that occur. */
function renumber(column: Int32Array, list: JsonList): number[] {
  const places = new Int32Array(list.length).fill(-1);
  for (let i = 0; i < column.length; i++) if (column[i] >= 0) places[column[i]] = 0;
  const used: number[] = [];
  for (let index = 0; index < list.length; index++) if (places[index] === 0) places[index] = used.push(index) - 1;
  if (used.length > MAX_RESOURCES) throw list.error('', `a scene may use up to ${MAX_RESOURCES}`, 'LIMIT_EXCEEDED');
  for (let i = 0; i < column.length; i++) if (column[i] >= 0) column[i] = places[column[i]];
  return used;
}
