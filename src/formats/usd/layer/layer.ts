// One file of a stage, as both of its encodings read: a tree of specs, each a set of named fields.
import type { HelioErrorCode } from '../../../base/errors.ts';

/** Above what pipelines make. A prim's path holds those of its ancestors, so memory grows with the square of it. */
export const MAX_PRIM_DEPTH = 1000;
/** Of dictionaries in metadata. */
export const MAX_VALUE_DEPTH = 64;

/** What is wrong with a layer. */
export class LayerFault extends Error {
  readonly code: HelioErrorCode;
  /** Which one; set by `blame`. */
  layer: string | undefined;

  constructor(message: string, code: HelioErrorCode = 'INVALID_FILE') {
    super(message);
    this.code = code;
  }
}

export const tooDeep = (): LayerFault =>
  new LayerFault(`prims nest more than ${MAX_PRIM_DEPTH} deep`, 'LIMIT_EXCEEDED');

export function blame<T>(layer: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof LayerFault) error.layer ??= layer;
    throw error;
  }
}

/** A vector, a matrix, or an array of numbers or of those, laid flat. A quaternion is x, y, z, w. */
export type Numbers = Float32Array | Float64Array | Int32Array;

export class AssetPath {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }
}

/** Maps a layer's time codes to those of the layer that refers to it: `time · scale + offset`. */
export interface TimeMap {
  readonly offset: number;
  readonly scale: number;
}

export const SAME_TIME: TimeMap = { offset: 0, scale: 1 };

/** A reference, a payload or a sublayer. With no `asset` it stays in the layer stack; with no `prim` it takes the default. */
export interface LayerLink extends TimeMap {
  readonly asset: string;
  readonly prim: string;
}

export const LIST_VERBS = ['explicit', 'add', 'prepend', 'append', 'delete', 'reorder'] as const;

export type ListVerb = (typeof LIST_VERBS)[number];

/** A list, or edits to the list that weaker layers give. */
export class ListOp<T> {
  readonly items: Partial<Record<ListVerb, readonly T[]>> = {};
}

export class TimeSamples {
  /** Rising. */
  readonly times: Float64Array;
  readonly valueAt: (index: number) => Value;

  constructor(times: Float64Array, valueAt: (index: number) => Value) {
    this.times = times;
    this.valueAt = valueAt;
  }
}

/** A value of a kind that is not read, such as a spline. */
export class Unread {
  readonly what: string;

  constructor(what: string) {
    this.what = what;
  }
}

export type Dictionary = ReadonlyMap<string, Value>;

/** Null blocks the opinions of weaker layers. Tokens and paths are strings. */
export type Value =
  | null
  | boolean
  | number
  | string
  | Numbers
  | AssetPath
  | readonly string[]
  | readonly AssetPath[]
  | readonly LayerLink[]
  | Dictionary
  | ListOp<string>
  | ListOp<LayerLink>
  | TimeSamples
  | Unread;

/** By the names that the binary encoding uses. A field may be decoded when it is first read. */
export class Fields {
  private readonly values = new Map<string, Value | (() => Value)>();

  has(name: string): boolean {
    return this.values.has(name);
  }

  get(name: string): Value | undefined {
    const value = this.values.get(name);
    return typeof value === 'function' ? value() : value;
  }

  set(name: string, value: Value | (() => Value)): void {
    this.values.set(name, value);
  }
}

/** What one layer says of a prim, or of a variant. The root's fields are the layer's. */
export class PrimSpec {
  readonly fields: Fields;
  readonly children = new Map<string, PrimSpec>();
  readonly properties = new Map<string, Fields>();
  readonly variantSets = new Map<string, Map<string, PrimSpec>>();

  constructor(fields = new Fields()) {
    this.fields = fields;
  }
}

export const isNumbers = (value: unknown): value is Numbers => ArrayBuffer.isView(value);

/** The items of a list are all of one kind. */
export const isStrings = (value: unknown): value is readonly string[] =>
  Array.isArray(value) && (value.length === 0 || typeof value[0] === 'string');
