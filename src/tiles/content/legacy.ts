// The tile formats of 3D Tiles 1.0, in little-endian 32-bit words:
//
//   b3dm, pnts  | magic | 1 | length | 4 lengths of tables |          feature JSON, binary | batch JSON, binary | body
//   i3dm        | magic | 1 | length | 4 lengths of tables | is GLB | feature JSON, binary | batch JSON, binary | body
//   cmpt        | magic | 1 | length | count | tiles…
import type { Affine } from '../../base/affine.ts';
import { normalized, type Vec3 } from '../../base/vectors.ts';
import { isFields, JsonObject } from '../../formats/gltf/json.ts';
import type { Report } from '../../formats/report.ts';

const HEADER_BYTES: Readonly<Record<string, number>> = { b3dm: 28, pnts: 28, i3dm: 32, cmpt: 16 };
const QUANTIZED_MAX = 65535;

export interface LegacyTile {
  readonly magic: string;
  readonly table: FeatureTable;
  readonly body: Uint8Array;
  /** Whether the body is the URI of a glTF. */
  readonly isUri: boolean;
}

export const magicOf = (bytes: Uint8Array): string => String.fromCharCode(...bytes.subarray(0, 4));

export const isLegacy = (bytes: Uint8Array): boolean => Object.hasOwn(HEADER_BYTES, magicOf(bytes));

export const translation = ([x, y, z]: readonly number[]): Affine => [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z];

/** A JSON object of a binary file. It may be padded with zeros, or absent. */
export function parseObject(bytes: Uint8Array, report: Report, place: string): JsonObject {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes.slice()).replaceAll('\0', '').trim() || '{}');
  } catch (error) {
    throw report.error('INVALID_FILE', place, 'the JSON is malformed or truncated', error);
  }
  if (!isFields(json)) throw report.error('INVALID_FILE', place, 'the JSON is not an object');
  return new JsonObject(report, null, '', json);
}

/** The tiles in a file, with composites opened. */
export function splitLegacy(file: Uint8Array, report: Report): LegacyTile[] {
  const refuse = (message: string) => report.error('INVALID_FILE', '', message);
  const tiles: LegacyTile[] = [];
  const runs = [{ bytes: file, count: 1 }];
  for (let { bytes, count } of runs) {
    for (; count > 0; count--) {
      const magic = magicOf(bytes);
      if (!isLegacy(bytes)) throw refuse('a composite holds something that is no b3dm, i3dm, pnts or cmpt');
      const header = HEADER_BYTES[magic];
      if (bytes.length < header) throw refuse(`the file is truncated inside its ${magic} header`);
      const view = new DataView(bytes.buffer, bytes.byteOffset, header);
      const word = (index: number) => view.getUint32(index * 4, true);
      if (word(1) !== 1) throw report.error('UNSUPPORTED', '', `${magic} version ${word(1)} is not read`);
      const length = word(2);
      if (length > bytes.length) throw refuse(`the file is truncated: it has ${bytes.length} of its ${length} bytes`);
      const bodyAt = magic === 'cmpt' ? header : header + word(3) + word(4) + word(5) + word(6);
      if (bodyAt > length) throw refuse(`the ${magic} header's lengths add up to more than its ${length} bytes`);
      const body = bytes.subarray(bodyAt, length);
      if (magic === 'cmpt') {
        runs.push({ bytes: body, count: word(3) });
      } else {
        const binaryAt = header + word(3);
        const json = parseObject(bytes.subarray(header, binaryAt), report, 'the feature table');
        const table = new FeatureTable(json, bytes.subarray(binaryAt, binaryAt + word(4)));
        tiles.push({ magic, table, body, isUri: magic === 'i3dm' && word(7) === 0 });
      }
      bytes = bytes.subarray(length);
    }
  }
  return tiles;
}

type ColumnType = Float32ArrayConstructor | Uint32ArrayConstructor | Uint16ArrayConstructor | Uint8ArrayConstructor;

export class FeatureTable {
  readonly json: JsonObject;
  private readonly binary: Uint8Array;

  constructor(json: JsonObject, binary: Uint8Array) {
    this.json = json;
    this.binary = binary;
  }

  get centre(): readonly number[] {
    return this.json.has('RTC_CENTER') ? this.constant('RTC_CENTER', Float32Array, 3) : [0, 0, 0];
  }

  count(name: string): number {
    return typeof this.json.fields[name] === 'object' ? this.constant(name, Uint32Array, 1)[0] : this.json.whole(name);
  }

  /** A value for the whole tile, from the JSON or from the binary. */
  constant(name: string, type: ColumnType, width: number): readonly number[] {
    if (!isFields(this.json.fields[name])) return this.json.floats(name, width);
    return Array.from(this.column(name, type, width) as ArrayLike<number>);
  }

  /** Null if the table has none. */
  column(name: string, type: ColumnType, length: number): ArrayLike<number> | null {
    if (!this.json.has(name)) return null;
    const start = this.json.object(name).whole('byteOffset');
    const end = start + length * type.BYTES_PER_ELEMENT;
    if (end > this.binary.length) throw this.json.error(name, "runs past the end of the feature table's binary");
    // The copy is aligned, which the file may not be.
    const values = new type(new Uint8Array(this.binary.subarray(start, end)).buffer);
    if (type === Float32Array && !values.every(Number.isFinite)) throw this.json.error(name, 'holds NaN or infinity');
    return values;
  }

  /** Relative to `centre`. */
  positions(count: number): ArrayLike<number> {
    const plain = this.column('POSITION', Float32Array, count * 3);
    if (plain) return plain;
    const steps = this.column('POSITION_QUANTIZED', Uint16Array, count * 3);
    if (!steps) throw this.json.error('POSITION', 'is missing, and so is POSITION_QUANTIZED');
    const offset = this.constant('QUANTIZED_VOLUME_OFFSET', Float32Array, 3);
    const scale = this.constant('QUANTIZED_VOLUME_SCALE', Float32Array, 3);
    return new Float64Array(steps).map((step, i) => offset[i % 3] + (step / QUANTIZED_MAX) * scale[i % 3]);
  }

  /** Unit vectors, from floats or else from their octahedral form in 16 or 32 bits. */
  directions(name: string, bits: 16 | 32, count: number): ArrayLike<number> | null {
    const plain = this.column(name, Float32Array, count * 3);
    const packed = plain ? null : this.column(`${name}_OCT${bits}P`, bits === 16 ? Uint8Array : Uint16Array, count * 2);
    if (!packed) return plain;
    const half = (2 ** (bits / 2) - 1) / 2;
    const directions = new Float32Array(count * 3);
    for (let i = 0; i < count; i++)
      directions.set(unfold(packed[i * 2] / half - 1, packed[i * 2 + 1] / half - 1), i * 3);
    return directions;
  }
}

/** Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014. */
function unfold(x: number, y: number): Vec3 {
  const z = 1 - Math.abs(x) - Math.abs(y);
  const fold = Math.max(-z, 0);
  return normalized([x < 0 ? x + fold : x - fold, y < 0 ? y + fold : y - fold, z]);
}
