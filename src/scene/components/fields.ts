// The types of the fields of users' components.
import { checkBoolean, checkChoice, checkInteger, checkString, isList } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type {
  ClipHandle,
  GeometryHandle,
  MaterialHandle,
  MeshHandle,
  NodeHandle,
  PrefabHandle,
  SkeletonHandle,
  TextureHandle,
} from '../../base/handles.ts';
import { checkJson, type Json } from '../../base/json.ts';
import type { Quat, Vec2, Vec3 } from '../../base/vectors.ts';
import { RESOURCE_KINDS, type References, type ResourceKindName } from '../../graph/references.ts';

/** What a field of each type holds. A number may be any, NaN and the infinities too. */
export interface FieldValues {
  /** Any double. */
  number: number;
  /** True or false. */
  boolean: boolean;
  /** Two doubles. */
  vec2: Readonly<Vec2>;
  /** Three doubles. */
  vec3: Readonly<Vec3>;
  /** Four doubles. */
  vec4: Readonly<Quat>;
  /** Any text. */
  string: string;
  /** Any JSON value, which is copied and frozen. */
  json: Json;
  /** A node. It follows a copy, and may go stale. */
  node: NodeHandle | null;
  /** A geometry, of which the component counts as a user. */
  geometry: GeometryHandle | null;
  /** A texture, of which the component counts as a user. */
  texture: TextureHandle | null;
  /** A material, of which the component counts as a user. */
  material: MaterialHandle | null;
  /** A mesh, of which the component counts as a user. */
  mesh: MeshHandle | null;
  /** A skeleton, of which the component counts as a user. */
  skeleton: SkeletonHandle | null;
  /** A clip, of which the component counts as a user. */
  clip: ClipHandle | null;
  /** A prefab, of which the component counts as a user. */
  prefab: PrefabHandle | null;
}

/** What a field of a component of your own may hold. */
export type FieldType = keyof FieldValues;

/** The type of each field of a component, by name. */
export type Fields = Readonly<Record<string, FieldType>>;

/** A component of your own, with every default filled in. */
export type ComponentValue<F extends Fields> = { readonly [K in keyof F]: FieldValues[F[K]] };

/** The fields of a component of your own, each of which is optional. */
export type ComponentOptions<F extends Fields> = {
  readonly [K in keyof F]?: F[K] extends 'vec2' | 'vec3' | 'vec4' ? ArrayLike<number> : FieldValues[F[K]];
};

/** A field's values for every node of a store. Those in typed arrays may be written. */
export type ComponentColumns<F extends Fields> = {
  readonly [K in keyof F]: F[K] extends 'number' | 'vec2' | 'vec3' | 'vec4'
    ? Float64Array
    : F[K] extends 'boolean'
      ? Uint8Array
      : readonly FieldValues[F[K]][];
};

const VECTOR_WIDTHS: Partial<Record<FieldType, number>> = { vec2: 2, vec3: 3, vec4: 4 };
const DATA_TYPES: readonly string[] = ['number', 'boolean', 'vec2', 'vec3', 'vec4', 'string', 'json'];

export function checkFieldType(name: string, type: FieldType): FieldType {
  const types = [...DATA_TYPES, 'node', ...RESOURCE_KINDS.filter((kind) => kind !== 'import')];
  return checkChoice(name, type, types as FieldType[]);
}

export const isReference = (type: FieldType): boolean => !DATA_TYPES.includes(type);

/** 0 for a type that is no vector. */
export const vectorWidth = (type: FieldType): number => VECTOR_WIDTHS[type] ?? 0;

export function blankOf(type: FieldType): unknown {
  if (vectorWidth(type) > 0) return Object.freeze(new Array(vectorWidth(type)).fill(0));
  if (type === 'number') return 0;
  if (type === 'boolean') return false;
  return type === 'string' ? '' : null;
}

/** Checks and copies. Whether a handle is live is for the store to check. */
export function checkField(name: string, type: FieldType, value: unknown): unknown {
  const width = vectorWidth(type);
  if (width > 0) {
    const copy = isList(value) && value.length === width ? Array.from(value) : null;
    if (!copy?.every((each) => typeof each === 'number')) throw invalid(name, `${width} numbers`, value);
    return Object.freeze(copy);
  }
  if (type === 'boolean') return checkBoolean(name, value as boolean);
  if (type === 'string') return checkString(name, value as string);
  if (type === 'json') return checkJson(name, value as Json);
  if (type !== 'number') return value === null ? null : checkInteger(name, value as number);
  if (typeof value !== 'number') throw invalid(name, 'a number', value);
  return value;
}

export function mapField(type: FieldType, value: unknown, to: References): unknown {
  if (value == null || !isReference(type)) return value;
  return type === 'node' ? to.node(value as NodeHandle) : to.resource(value as number, type as ResourceKindName);
}
