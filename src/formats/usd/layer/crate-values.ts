// The values of the binary encoding. Each is known by 8 bytes:
//    63      62       61        60          55  48 47                        0
//  | array | inline | compressed | edit | … | type | the value, or where it is |
import type { Budget } from '../budget.ts';
import { Cursor, damaged, MOST_PACKED } from './crate-cursor.ts';
import { numberType, readCompressed, readInlined, readNumbers } from './crate-numbers.ts';
import {
  AssetPath,
  blame,
  type Dictionary,
  LayerFault,
  type LayerLink,
  ListOp,
  type ListVerb,
  MAX_VALUE_DEPTH,
  TimeSamples,
  Unread,
  type Value,
} from './layer.ts';

/** The tables that values refer to. */
export interface CrateTables {
  readonly name: string;
  readonly bytes: Uint8Array;
  /** The middle number of the format's version. */
  readonly version: number;
  readonly budget: Budget;
  token(index: number): string;
  string(index: number): string;
  path(index: number): string;
}

const [ARRAY, INLINED, COMPRESSED, EDIT] = [1 << 31, 1 << 30, 1 << 29, 1 << 28];
const TYPE = {
  bool: 1,
  int64: 5,
  string: 10,
  token: 11,
  asset: 12,
  dictionary: 31,
  tokenListOp: 32,
  stringListOp: 33,
  pathListOp: 34,
  referenceListOp: 35,
  int64ListOp: 37,
  pathVector: 40,
  tokenVector: 41,
  specifier: 42,
  variantSelections: 45,
  timeSamples: 46,
  payload: 47,
  doubleVector: 48,
  offsetVector: 49,
  stringVector: 50,
  block: 51,
  payloadListOp: 55,
  pathExpression: 57,
  animationBlock: 60,
} as const;
/** In the order of the file, each with its bit in a list's header. */
const LIST_PARTS: readonly [ListVerb, number][] = [
  ['explicit', 2],
  ['add', 4],
  ['prepend', 32],
  ['append', 64],
  ['delete', 8],
  ['reorder', 16],
];

export class CrateValues {
  /** A file holds equal values once. So does this, which lets meshes that share them share a geometry. */
  private readonly decoded = new Map<string, Value>();
  private readonly tables: CrateTables;

  constructor(tables: CrateTables) {
    this.tables = tables;
  }

  /** For a value that is read when it is needed, long after its layer was. */
  readAt(bytes: Uint8Array, at: number, depth = 0): Value {
    return blame(this.tables.name, () => this.read(new Cursor(bytes, at), depth));
  }

  /** The value whose 8 bytes are next. */
  private read(cursor: Cursor, depth: number): Value {
    if (depth > MAX_VALUE_DEPTH)
      throw new LayerFault(`values nest more than ${MAX_VALUE_DEPTH} deep`, 'LIMIT_EXCEEDED');
    const inline = cursor.bytes(4);
    const low = new Cursor(inline).u32();
    const high = cursor.u32();
    const key = `${low} ${high}`;
    let value = this.decoded.get(key);
    if (value === undefined) {
      const type = (high >> 16) & 255;
      const start = (high & 0xffff) * 2 ** 32 + low;
      const data = new Cursor(this.tables.bytes, start);
      if (high & EDIT) value = new Unread('an array edit');
      else if (high & ARRAY) value = this.readArray(data, type, (high & COMPRESSED) !== 0);
      else value = this.readOne(high & INLINED ? new Cursor(inline) : data, type, (high & INLINED) !== 0, depth);
      // Values may overlap, so that many of them each cover the whole file.
      this.tables.budget.spend('decoded', data.at - start);
      this.decoded.set(key, value);
    }
    return value;
  }

  private readArray(data: Cursor, type: number, isCompressed: boolean): Value {
    const { tables } = this;
    const isEmpty = data.at === 0;
    // The oldest files give a rank first.
    if (tables.version < 5) data.u32();
    const count = isEmpty ? 0 : tables.version < 7 ? data.u32() : data.i64();
    const numbers = numberType(type);
    if (numbers && isCompressed) {
      if (count > data.left * MOST_PACKED) throw damaged('an array is longer than the file');
      tables.budget.spend('decoded', count);
      return readCompressed(data, numbers, count);
    }
    if (numbers) return readNumbers(data, numbers.part, count * numbers.width);
    if (type < TYPE.string || type > TYPE.asset) return new Unread(`an array of type ${type}`);
    const indices = readNumbers(data, 'u32', count);
    const texts = Array.from(indices, (index) => (type === TYPE.token ? tables.token(index) : tables.string(index)));
    return type === TYPE.asset ? texts.map((path) => new AssetPath(path)) : texts;
  }

  private readOne(data: Cursor, type: number, isInlined: boolean, depth: number): Value {
    const numbers = numberType(type);
    if (numbers) {
      const { part, width } = numbers;
      const parts = isInlined ? readInlined(data, numbers, type === TYPE.int64) : readNumbers(data, part, width);
      return width > 1 ? parts : type === TYPE.bool ? parts[0] !== 0 : parts[0];
    }
    const token = () => this.tables.token(data.u32());
    const string = () => this.tables.string(data.u32());
    const path = () => this.tables.path(data.u32());
    switch (type) {
      case TYPE.string:
      case TYPE.pathExpression:
        return string();
      case TYPE.token:
        return token();
      case TYPE.asset:
        return new AssetPath(isInlined ? token() : string());
      case TYPE.specifier:
        return ['def', 'over', 'class'][data.u32()] ?? 'over';
      case TYPE.block:
        return null;
      case TYPE.animationBlock:
        return new Unread('an animation block');
      case TYPE.tokenVector:
        return data.vector(token);
      case TYPE.stringVector:
        return data.vector(string);
      case TYPE.pathVector:
        return data.vector(path);
      case TYPE.doubleVector:
      case TYPE.offsetVector:
        return readNumbers(data, 'f64', data.i64() * (type === TYPE.offsetVector ? 2 : 1));
      case TYPE.tokenListOp:
        return readListOp(data, token);
      case TYPE.stringListOp:
        return readListOp(data, string);
      case TYPE.pathListOp:
        return readListOp(data, path);
      case TYPE.int64ListOp:
        return readListOp(data, () => String(data.i64()));
      case TYPE.referenceListOp:
      case TYPE.payloadListOp:
        return readListOp(data, () => this.readLink(data, type === TYPE.referenceListOp, depth));
      case TYPE.payload:
        return listOf(this.readLink(data, false, depth));
      case TYPE.variantSelections:
        return new Map(data.vector(() => [string(), string()] as const));
      case TYPE.dictionary:
        return isInlined ? new Map() : this.readDictionary(data, depth);
      case TYPE.timeSamples:
        return this.readTimeSamples(data, depth);
      default:
        return new Unread(`a value of type ${type}`);
    }
  }

  private readLink(data: Cursor, isReference: boolean, depth: number): LayerLink {
    const link = { asset: this.tables.string(data.u32()), prim: this.tables.path(data.u32()), offset: 0, scale: 1 };
    if (isReference || this.tables.version >= 8) [link.offset, link.scale] = [data.f64(), data.f64()];
    if (isReference) this.readDictionary(data, depth);
    return link;
  }

  private readDictionary(data: Cursor, depth: number): Dictionary {
    return new Map(data.vector(() => [this.tables.string(data.u32()), this.read(jump(data), depth + 1)] as const));
  }

  private readTimeSamples(data: Cursor, depth: number): TimeSamples {
    const times = this.read(jump(data), depth + 1);
    const count = jump(data).i64();
    const first = data.skip(count * 8);
    const rises = (time: number, i: number, all: Float64Array) => Number.isFinite(time) && !(all[i - 1] >= time);
    if (!(times instanceof Float64Array) || times.length !== count || !times.every(rises)) {
      throw damaged("an attribute's times do not fit its samples");
    }
    return new TimeSamples(times, (index) => this.readAt(this.tables.bytes, first + index * 8, depth + 1));
  }
}

/** Nested data comes first, and is passed over by an offset from where that stands. */
function jump(data: Cursor): Cursor {
  const from = data.at;
  const offset = data.i64();
  if (offset < 8) throw damaged('an offset leads backwards');
  data.at = from + offset;
  return data;
}

function readListOp<T>(data: Cursor, read: () => T): ListOp<T> {
  const header = data.u8();
  const list = new ListOp<T>();
  if (header & 1) list.items.explicit = [];
  for (const [verb, bit] of LIST_PARTS) if (header & bit) list.items[verb] = data.vector(read);
  return list;
}

/** Before version 0.8, a prim had one payload at most. */
function listOf(payload: LayerLink): ListOp<LayerLink> {
  const list = new ListOp<LayerLink>();
  list.items.explicit = payload.asset === '' ? [] : [payload];
  return list;
}
