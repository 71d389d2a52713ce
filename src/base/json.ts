import { HelioError, invalid, quote } from './errors.ts';
import { MAX_JSON_DEPTH } from './limits.ts';

/** What JSON can hold. A scene keeps a frozen copy. */
export type Json = null | boolean | number | string | readonly Json[] | JsonObject;

/** An object of JSON values. */
export interface JsonObject {
  /** Any key. */
  readonly [key: string]: Json;
}

/** A frozen copy. As in `JSON.stringify`, a field that is `undefined` is left out. */
export function checkJson(name: string, value: Json): Json {
  const path: (string | number)[] = [];
  const copyAt = (key: string | number, item: Json): Json => {
    if (path.push(key) > MAX_JSON_DEPTH) {
      throw new HelioError('LIMIT_EXCEEDED', `${name} nests more than ${MAX_JSON_DEPTH} deep, or holds itself`);
    }
    const copied = copy(item);
    path.pop();
    return copied;
  };
  const copy = (item: Json): Json => {
    if (item === null || typeof item === 'string' || typeof item === 'boolean') return item;
    if (typeof item === 'number' && Number.isFinite(item)) return item + 0;
    if (Array.isArray(item)) return Object.freeze(Array.from(item, (each, i) => copyAt(i, each)));
    if (isPlain(item)) {
      const fields = Object.entries(item).filter(([, each]) => each !== undefined);
      return Object.freeze(Object.fromEntries(fields.map(([key, each]) => [key, copyAt(key, each)])));
    }
    const place = path.map((key) => `[${typeof key === 'number' ? key : quote(key)}]`).join('');
    throw invalid(name + place, 'null, a boolean, a finite number, a string, an array or a plain object', item);
  };
  return copy(value);
}

export function checkJsonObject(name: string, value: JsonObject): JsonObject {
  if (!isPlain(value)) throw invalid(name, 'a plain object', value);
  return checkJson(name, value) as JsonObject;
}

/** What `checkMetadata` made. It never changes, so the resources that are made of one another share it. */
const ownMetadata = /* @__PURE__ */ new WeakSet<JsonObject>();

/** The `metadata` of a resource, which few have. */
export function checkMetadata(value: JsonObject | null | undefined): JsonObject | null {
  if (value == null) return null;
  const own = ownMetadata.has(value) ? value : checkJsonObject('metadata', value);
  ownMetadata.add(own);
  return own;
}

/** Whether two trees of lists and plain objects hold the same. NaN equals NaN. */
export function sameData(a: unknown, b: unknown): boolean {
  if (a === b || Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a) !== Array.isArray(b)) return false;
  const fields = Object.entries(a);
  return (
    fields.length === Object.keys(b).length &&
    fields.every(([key, value]) => Object.hasOwn(b, key) && sameData(value, (b as JsonObject)[key]))
  );
}

/** Objects from another realm, such as a frame's, have another `Object.prototype`. */
function isPlain(value: unknown): value is JsonObject {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
