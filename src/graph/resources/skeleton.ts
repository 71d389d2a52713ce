import { checkArray, checkObject, checkString, isList } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { checkFloats } from './geometry-attributes.ts';

/** The bind pose of some joints. It names no node, so every copy of a character can share it. */
export interface SkeletonOptions {
  /** For people and messages. Default: `''`. */
  name?: string;
  /** 16 column-major numbers a joint: from the mesh's space to the joint's. */
  inverseBindMatrices: ArrayLike<number>;
  /** One a joint. Default: none has a name. */
  jointNames?: readonly string[];
}

/** A skeleton with every default filled in. */
export interface Skeleton extends Readonly<Required<SkeletonOptions>> {
  readonly inverseBindMatrices: Float64Array;
}

export function makeSkeleton(options: SkeletonOptions): Skeleton {
  const { name = '', inverseBindMatrices: matrices } = checkObject('skeleton', options);
  if (!isList(matrices) || matrices.length % 16 !== 0) {
    throw invalid('inverseBindMatrices', '16 numbers per joint', matrices);
  }
  checkFloats('inverseBindMatrices', matrices);
  const jointCount = matrices.length / 16;
  const names = checkArray('jointNames', options.jointNames ?? new Array<string>(jointCount).fill(''));
  if (names.length !== jointCount) throw invalid('jointNames', `a name for each of the ${jointCount} joints`, names);
  return Object.freeze({
    name: checkString('name', name),
    inverseBindMatrices: new Float64Array(matrices),
    jointNames: Object.freeze(names.map((each, i) => checkString(`jointNames[${i}]`, each))),
  });
}
