// What the two components that deform a mesh hold.
import { checkArray, checkInteger, checkObject } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type { NodeHandle, SkeletonHandle } from '../../base/handles.ts';
import { MAX_JOINTS, MAX_MORPH_TARGETS } from '../../base/limits.ts';
import { checkFloats } from '../../graph/resources/geometry-attributes.ts';
import { checkHandles } from './animation.ts';

/** Lets joints place the vertices of a node's mesh. As in glTF, the node's own transform then does not. */
export interface SkinOptions {
  /** The bind pose of the joints. */
  skeleton: SkeletonHandle;
  /** A node for each joint of the skeleton. The vertices of one that is null or destroyed follow the mesh's node. */
  joints: readonly (NodeHandle | null)[];
}

/** A skin as the scene keeps it. */
export type Skin = Readonly<SkinOptions>;

/** How much of each morph target a node's mesh shows. */
export interface MorphOptions {
  /** Any numbers, also below 0 and above 1. A target past the last has a weight of 0. */
  weights: ArrayLike<number>;
}

/** Morph weights as the scene keeps them. */
export interface Morph {
  /** One for each morph target, in order. */
  readonly weights: readonly number[];
}

export function makeSkin(options: SkinOptions): Skin {
  const joints = checkHandles('joints', checkObject('skin', options).joints);
  if (joints.length > MAX_JOINTS) throw invalid('joints', `up to ${MAX_JOINTS}`, joints);
  return { skeleton: checkInteger('skeleton', options.skeleton), joints };
}

export function makeMorph(options: MorphOptions): Morph {
  const weights = checkArray('weights', checkObject('morph', options).weights);
  if (weights.length > MAX_MORPH_TARGETS) throw invalid('weights', `up to ${MAX_MORPH_TARGETS}`, weights);
  checkFloats('weights', weights);
  return { weights: Object.freeze(weights) };
}
