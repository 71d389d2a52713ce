// The joints, weights and morph targets of a primitive.
import { MAX_INFLUENCES, MAX_MORPH_TARGETS } from '../../base/limits.ts';
import type { DeformationOptions, MorphTargetOptions } from '../../graph/resources/geometry-deformation.ts';
import type { Accessor, Accessors, AccessorType } from './accessors.ts';
import { isFields, type JsonObject } from './json.ts';
import type { UvSets } from './materials.ts';

type Field = Exclude<keyof MorphTargetOptions, 'name'>;

export interface DeformationPlan {
  readonly primitive: JsonObject;
  /** `JOINTS_n` and `WEIGHTS_n`. */
  readonly sets: readonly (readonly [joints: Accessor, weights: Accessor])[];
  readonly targets: readonly { readonly name: string; readonly attributes: readonly (readonly [Field, Accessor])[] }[];
  readonly accessors: readonly Accessor[];
  /** Equal for primitives that deform alike. */
  readonly key: string;
}

/** A mesh's names for its morph targets. */
export interface TargetNames {
  readonly list: readonly string[];
  /** Equal for equal lists, and short however long they are. */
  readonly key: number;
}

/** Tools keep them in the mesh's extras, by custom. `keys` has those of the lists so far. */
export function readTargetNames({ fields: { extras } }: JsonObject, keys: Map<string, number>): TargetNames {
  const given = isFields(extras) && Array.isArray(extras.targetNames) ? extras.targetNames : [];
  const list = given.map((name) => (typeof name === 'string' ? name : ''));
  const text = JSON.stringify(list);
  if (!keys.has(text)) keys.set(text, keys.size);
  return { list, key: keys.get(text) as number };
}

/** Null if nothing deforms the primitive. */
export function planDeformation(
  accessors: Accessors,
  primitive: JsonObject,
  { count }: Accessor,
  uvSets: UvSets,
  targetNames: TargetNames,
): DeformationPlan | null {
  const own = primitive.object('attributes');
  if (!own.has('JOINTS_0') && !primitive.has('targets')) return null;
  const planned: Accessor[] = [];
  const plan = (owner: JsonObject, semantic: string, ...types: AccessorType[]): Accessor => {
    const accessor = accessors.plan(owner, semantic, types);
    if (accessor.count !== count)
      throw owner.error(semantic, `has ${accessor.count} elements, but POSITION has ${count}`);
    planned.push(accessor);
    return accessor;
  };

  const sets: [Accessor, Accessor][] = [];
  for (let n = 0; own.has(`JOINTS_${n}`); n++) {
    if (n * 4 === MAX_INFLUENCES) own.warn('', `a vertex keeps only its first ${MAX_INFLUENCES} joints`);
    else if (!own.has(`WEIGHTS_${n}`)) own.warn('', 'joints that have no weights are left out');
    else sets.push([plan(own, `JOINTS_${n}`, 'VEC4'), plan(own, `WEIGHTS_${n}`, 'VEC4')]);
    if (sets.length === n) break;
  }

  const list = primitive.list('targets');
  if (list.length > MAX_MORPH_TARGETS) throw list.error('', `may hold up to ${MAX_MORPH_TARGETS}`, 'LIMIT_EXCEEDED');
  const semantics: [Field, string, ...AccessorType[]][] = [
    ['positions', 'POSITION', 'VEC3'],
    ['normals', 'NORMAL', 'VEC3'],
    ['colors', 'COLOR_0', 'VEC3', 'VEC4'],
    ['uvs', `TEXCOORD_${uvSets[0]}`, 'VEC2'],
    ['uvs1', `TEXCOORD_${uvSets[1]}`, 'VEC2'],
  ];
  const targets = list.objects().map((target, i) => ({
    name: targetNames.list[i] ?? '',
    attributes: semantics
      .filter(([, semantic]) => target.has(semantic) && own.has(semantic))
      .map(([field, semantic, ...types]) => [field, plan(target, semantic, ...types)] as const),
  }));
  const shape = targets.map(({ attributes }) => attributes.map(([field]) => field));
  const key = JSON.stringify([planned.map(({ index }) => index), shape, targets.length && targetNames.key]);
  return { primitive, sets, targets, accessors: planned, key };
}

/** `read` gives an accessor's numbers for the vertices that the geometry keeps. */
export function decodeDeformation(
  { primitive, sets, targets }: DeformationPlan,
  read: (accessor: Accessor, normalized: boolean) => Float32Array,
): DeformationOptions {
  const morphTargets = targets.map(({ name, attributes }) => {
    const target: MorphTargetOptions = { name };
    for (const [field, accessor] of attributes) {
      const values = read(accessor, accessor.normalized);
      target[field] = field === 'colors' && accessor.width === 3 ? interleave([values], 3, 4) : values;
    }
    return target;
  });
  if (sets.length === 0) return { morphTargets };
  const width = sets.length * 4;
  const joints = interleave(
    sets.map(([each]) => read(each, false)),
    4,
    width,
  );
  // Integer weights can only be normalised, and some writers forget to say so.
  const weights = interleave(
    sets.map(([, each]) => read(each, true)),
    4,
    width,
  );
  if (weights.some((weight) => weight < 0)) primitive.warn('attributes', 'a weight below 0 was read as 0');
  for (let i = 0; i < weights.length; i++) {
    if (weights[i] > 0) continue;
    weights[i] = 0;
    // Writers leave any number in a joint that they do not use.
    if (i % width > 0) joints[i] = 0;
  }
  return { joints, weights, morphTargets };
}

/** Lists of `width` numbers a vertex, side by side in one of `stride` numbers a vertex. */
function interleave(lists: readonly Float32Array[], width: number, stride: number): Float32Array {
  const whole = new Float32Array((lists[0].length / width) * stride);
  lists.forEach((list, n) => {
    for (let i = 0; i < list.length; i++) whole[Math.floor(i / width) * stride + n * width + (i % width)] = list[i];
  });
  return whole;
}
