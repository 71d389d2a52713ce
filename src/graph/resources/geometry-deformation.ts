// The parts of a geometry that a skin or morph weights act on.
import { checkArray, checkObject, checkString, isList } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { MAX_INFLUENCES, MAX_JOINTS, MAX_MORPH_TARGETS } from '../../base/limits.ts';
import { copyAttribute } from './geometry-attributes.ts';

/** What is added to each vertex at a weight of 1. An attribute that the geometry lacks is not changed. */
export interface MorphTargetOptions {
  /** For people and exports. Default: `''`. */
  name?: string;
  /** x, y, z per vertex. */
  positions?: ArrayLike<number> | null;
  /** x, y, z per vertex. */
  normals?: ArrayLike<number> | null;
  /** r, g, b, a per vertex. */
  colors?: ArrayLike<number> | null;
  /** u, v per vertex. */
  uvs?: ArrayLike<number> | null;
  /** u, v per vertex, for the second set. */
  uvs1?: ArrayLike<number> | null;
}

/** A morph target as the scene keeps it; null for what it does not change. */
export interface MorphTarget extends Readonly<Required<MorphTargetOptions>> {
  readonly positions: Float32Array | null;
  readonly normals: Float32Array | null;
  readonly colors: Float32Array | null;
  readonly uvs: Float32Array | null;
  readonly uvs1: Float32Array | null;
}

export interface DeformationOptions {
  /** 4 places in a skin's `joints` per vertex, or 8, 12 or 16. */
  joints?: ArrayLike<number> | null;
  /** One for each of `joints`, none negative. A vertex's are scaled to add up to 1. */
  weights?: ArrayLike<number> | null;
  /** Shapes that a node's morph weights blend in. Default: none. */
  morphTargets?: readonly MorphTargetOptions[];
}

export interface Deformation {
  /** 4, 8, 12 or 16 places in a skin's `joints` per vertex. */
  readonly joints: Uint16Array | null;
  /** One for each of `joints`. */
  readonly weights: Float32Array | null;
  /** Shapes that a node's morph weights blend in. */
  readonly morphTargets: readonly MorphTarget[];
}

const NO_TARGETS: readonly MorphTarget[] = /* @__PURE__ */ Object.freeze([]);
/** Weights that were scaled once add up to 1 within this, and are then kept as they are. */
const SUM_TOLERANCE = 2e-7;

export function copyMorphTargets(targets: DeformationOptions['morphTargets'], vertexCount: number) {
  if (targets === undefined) return NO_TARGETS;
  const list = checkArray('morphTargets', targets);
  if (list.length > MAX_MORPH_TARGETS) throw invalid('morphTargets', `up to ${MAX_MORPH_TARGETS}`, targets);
  return Object.freeze(
    list.map((target, i): MorphTarget => {
      const { name = '' } = checkObject(`morphTargets[${i}]`, target);
      const copy = (key: Exclude<keyof MorphTarget, 'name'>, width: number) =>
        copyAttribute(`morphTargets[${i}].${key}`, target[key], vertexCount, width);
      return Object.freeze({
        name: checkString(`morphTargets[${i}].name`, name),
        positions: copy('positions', 3),
        normals: copy('normals', 3),
        colors: copy('colors', 4),
        uvs: copy('uvs', 2),
        uvs1: copy('uvs1', 2),
      });
    }),
  );
}

export function copyJoints({ joints, weights }: DeformationOptions, vertexCount: number): Uint16Array | null {
  if (joints == null && weights == null) return null;
  const width = isList(joints) && (vertexCount > 0 ? joints.length / vertexCount : 4 + joints.length);
  if (!joints || !width || width % 4 !== 0 || width > MAX_INFLUENCES) {
    throw invalid('joints', `4, 8, 12 or 16 numbers for each of the ${vertexCount} vertices`, joints);
  }
  for (let i = 0; i < joints.length; i++) {
    const joint = joints[i];
    if (Number.isInteger(joint) && joint >= 0 && joint < MAX_JOINTS) continue;
    throw invalid(`joints[${i}]`, `a whole number from 0 to ${MAX_JOINTS - 1}`, joint);
  }
  return new Uint16Array(joints);
}

/** A vertex whose weights are all zero follows its first joint. */
export function copyWeights({ joints, weights }: DeformationOptions, vertexCount: number): Float32Array | null {
  if (joints == null) return null;
  const width = joints.length / (vertexCount || 1);
  const copy = copyAttribute('weights', weights ?? [], vertexCount, width) as Float32Array;
  for (let at = 0; at < copy.length; at += width) {
    let sum = 0;
    for (let i = at; i < at + width; i++) {
      if (copy[i] < 0) throw invalid(`weights[${i}]`, '0 or more', copy[i]);
      sum += copy[i];
    }
    if (sum === 0) copy[at] = 1;
    else if (Math.abs(sum - 1) > SUM_TOLERANCE) for (let i = at; i < at + width; i++) copy[i] /= sum;
  }
  return copy;
}
