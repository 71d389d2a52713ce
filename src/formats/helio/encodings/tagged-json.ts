// Values as JSON. What JSON lacks is an object of one key that starts with `$`; a key of the value's
// own that starts so gets a second `$`.
//
//   {"$number":"Infinity"}   {"$f32":…}   {"$node":…}   {"$mesh":"its id"}
import { checkChoice, checkName } from '../../../base/arguments.ts';
import { HelioError, quote } from '../../../base/errors.ts';
import { Reference, type Value, type Values } from '../document.ts';
import { invalidFile } from '../faults.ts';
import { deeper, setField } from '../values.ts';

/** How an encoding spells what goes under the tag of a typed array, and of a node. */
export interface Spelling {
  array(bytes: Uint8Array): unknown;
  node(index: number): unknown;
}

export interface Reading {
  /** In a buffer of their own. */
  array(json: unknown): Uint8Array<ArrayBuffer>;
  node(json: unknown): number;
}

type ArrayType = { new (buffer: ArrayBuffer): ArrayBufferView; readonly name: string; BYTES_PER_ELEMENT: number };

const ARRAY_TYPES: Readonly<Record<string, ArrayType>> = {
  $u8: Uint8Array,
  $i8: Int8Array,
  $u16: Uint16Array,
  $i16: Int16Array,
  $u32: Uint32Array,
  $i32: Int32Array,
  $f32: Float32Array,
  $f64: Float64Array,
};
const ODD_NUMBERS = ['Infinity', '-Infinity', 'NaN', '-0'];

export function toJson(value: Value, spelling: Spelling, depth = 0): unknown {
  if (typeof value === 'string' || typeof value === 'boolean' || value == null) return value;
  if (typeof value === 'number') {
    if (Object.is(value, -0)) return { $number: '-0' };
    return Number.isFinite(value) ? value : { $number: String(value) };
  }
  if (value instanceof Reference) {
    return value.kind === 'node'
      ? { $node: spelling.node(value.target as number) }
      : { [`$${value.kind}`]: value.target };
  }
  const within = deeper(depth);
  if (Array.isArray(value)) return value.map((item) => toJson(item, spelling, within));
  if (ArrayBuffer.isView(value)) {
    return { [tagOf(value)]: spelling.array(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) };
  }
  if (typeOf(value) !== 'Object') throw cannotHold(value);
  const json = {};
  for (const key of Object.keys(value)) {
    setField(json, key[0] === '$' ? `$${key}` : key, toJson((value as Values)[key], spelling, within));
  }
  return json;
}

export function fromJson(json: unknown, reading: Reading, depth = 0): Value {
  if (typeof json !== 'object' || json === null) return json;
  const within = deeper(depth);
  if (Array.isArray(json)) return json.map((item) => fromJson(item, reading, within));
  const keys = Object.keys(json);
  const value = {};
  for (const key of keys) {
    const item = (json as Values)[key];
    if (key[0] !== '$' || key[1] === '$')
      setField(value, key[0] === '$' ? key.slice(1) : key, fromJson(item, reading, within));
    else if (keys.length === 1) return readTagged(key, item, reading);
    else
      throw invalidFile(`the tag ${quote(key)} is not alone in its object; a key that starts with $ takes a second $`);
  }
  return value;
}

function readTagged(tag: string, json: unknown, reading: Reading): Value {
  if (tag === '$number') return Number(checkChoice(tag, json as string, ODD_NUMBERS));
  if (tag === '$node') return new Reference('node', reading.node(json));
  const Type = ARRAY_TYPES[tag];
  if (!Type) return new Reference(tag.slice(1), checkName(quote(tag), json as string));
  const bytes = reading.array(json);
  if (bytes.length % Type.BYTES_PER_ELEMENT === 0) return new Type(bytes.buffer);
  throw invalidFile(`${bytes.length} bytes are no whole number of ${tag}`);
}

/** By its tag, which holds across realms. */
const typeOf = (value: Value): string => Object.prototype.toString.call(value).slice(8, -1);

function tagOf(array: ArrayBufferView): string {
  const type = typeOf(array).replace('Clamped', '');
  for (const tag in ARRAY_TYPES) if (ARRAY_TYPES[tag].name === type) return tag;
  throw cannotHold(array);
}

const cannotHold = (value: Value): HelioError =>
  new HelioError('UNSUPPORTED', `a saved scene cannot hold a value of the type ${typeOf(value)}`);
