import type { JsonObject } from '../../../base/json.ts';
import type { Texture } from '../../../graph/resources/texture.ts';
import { Report } from '../../report.ts';
import type { AccessorType } from '../accessors.ts';

/** An object of glTF's JSON. A member that is `undefined` is not written. */
export type Def = Record<string, unknown>;

export interface NodeDef extends Def {
  name?: string;
  children?: number[];
  extras?: JsonObject;
}

/** The numbers of an accessor. It stands in the JSON for the index that it gets when it is packed. */
export class Numbers {
  readonly type: AccessorType;
  readonly array:
    | Float32Array<ArrayBuffer>
    | Uint8Array<ArrayBuffer>
    | Uint16Array<ArrayBuffer>
    | Uint32Array<ArrayBuffer>;
  /** Whether it is written as its differences from zero. */
  sparse = false;
  index = -1;

  constructor(type: AccessorType, array: Numbers['array']) {
    this.type = type;
    this.array = array;
  }

  toJSON(): number {
    return this.index;
  }
}

export type Attributes = Record<string, Numbers>;

export interface PrimitiveDef extends Def {
  attributes: Attributes;
  indices?: Numbers;
  targets?: Attributes[];
}

export interface SamplerDef {
  input: Numbers;
  output: Numbers;
  interpolation: string;
}

/** A file in the making. */
export class Draft {
  readonly lists = {
    scenes: [] as Def[],
    nodes: [] as NodeDef[],
    meshes: [] as (Def & { primitives: PrimitiveDef[] })[],
    materials: [] as Def[],
    textures: [] as Def[],
    samplers: [] as Def[],
    cameras: [] as Def[],
    skins: [] as (Def & { inverseBindMatrices: Numbers })[],
    animations: [] as (Def & { samplers: SamplerDef[] })[],
  };
  /** What holds the file's own `extensions`. */
  readonly root: Def = {};
  readonly images: { readonly name: string; readonly image: Texture['image']; readonly mimeType: string }[] = [];
  /** Those that are of no primitive, skin or animation. */
  readonly otherNumbers: Numbers[] = [];
  readonly used = new Set<string>();
  readonly required = new Set<string>();
  private readonly report = new Report('glTF export');
  private readonly reported = new Set<string>();

  /** The extension's object in `owner`, which is made if there is none. */
  extend(owner: Def, name: string, required = false): Def {
    this.used.add(name);
    if (required) this.required.add(name);
    return memberOf(memberOf(owner, 'extensions'), name);
  }

  numbers(type: AccessorType, array: Numbers['array']): Numbers {
    const numbers = new Numbers(type, array);
    this.otherNumbers.push(numbers);
    return numbers;
  }

  /** `place` is asked only for the first warning of its kind, as a path costs its depth. */
  warn(place: () => string, message: string): void {
    this.report.warn(this.reported.has(message) ? '' : place(), message);
    this.reported.add(message);
  }

  warnings(): string[] {
    return this.report.warnings();
  }
}

/** The object that `owner` holds as `key`, which is made if there is none. The key may be any text. */
export function memberOf(owner: Def, key: string): Def {
  const value = Object.hasOwn(owner, key) ? owner[key] : null;
  if (typeof value === 'object' && value !== null) return value as Def;
  Object.defineProperty(owner, key, { value: {}, enumerable: true, writable: true, configurable: true });
  return owner[key] as Def;
}

/** `undefined` in place of a value that glTF assumes anyway. */
export function unless<T>(fallback: T, value: T): T | undefined {
  const same = Array.isArray(value)
    ? value.every((part, i) => part === (fallback as unknown[])[i])
    : value === fallback;
  return same ? undefined : value;
}

/** What `cache` holds for `key`, after `make` has filled it in. */
export function once<Key, Value>(cache: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as Value;
}
