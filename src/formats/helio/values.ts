// Walks over the values of components and resources. They recurse, to a depth that is checked.
import { HelioError } from '../../base/errors.ts';
import { MAX_JSON_DEPTH } from '../../base/limits.ts';
import { Reference, type Value, type Values } from './document.ts';

/** Metadata of the greatest depth lies a few levels down in a document. */
const MAX_SAVED_DEPTH = MAX_JSON_DEPTH + 32;

export function deeper(depth: number): number {
  if (depth < MAX_SAVED_DEPTH) return depth + 1;
  throw new HelioError('LIMIT_EXCEEDED', `a value nests more than ${MAX_SAVED_DEPTH} deep`);
}

/** Assigning to `__proto__` would set the prototype. */
export function setField(object: Record<string, Value>, key: string, value: Value): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** A copy with what `to` gives in place of each reference. Typed arrays are shared. */
export function replaceReferences(value: Value, to: (reference: Reference) => Value, depth = 0): Value {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (value instanceof Reference) return to(value);
  const within = deeper(depth);
  if (Array.isArray(value)) return value.map((item) => replaceReferences(item, to, within));
  const copy = {};
  for (const key of Object.keys(value)) setField(copy, key, replaceReferences((value as Values)[key], to, within));
  // The API takes anything with a length for a list, and would make room for `{ "length": 4e9 }`.
  if (Object.hasOwn(copy, 'length')) Object.defineProperty(copy, Symbol.iterator, { value: refuseAsList });
  return copy;
}

function refuseAsList(): never {
  throw new HelioError('INVALID_FILE', 'an object stands where a list should');
}
