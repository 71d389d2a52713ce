// The values of a b3dm, i3dm or pnts tile: in its JSON, or in the binary that follows.
import { normalized, type Vec3 } from '../../base/vectors.ts';
import { isFields, type JsonObject } from '../../formats/gltf/json.ts';

const QUANTIZED_MAX = 65535;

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
