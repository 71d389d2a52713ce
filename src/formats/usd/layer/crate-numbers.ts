// The numbers, vectors and matrices of the binary encoding, alone and in arrays.
import { type Cursor, damaged } from './crate-cursor.ts';
import { halfFromBits } from './half.ts';
import type { Numbers } from './layer.ts';

type Part = 'u8' | 'i32' | 'u32' | 'i64' | 'f16' | 'f32' | 'f64';

export interface NumberType {
  readonly part: Part;
  readonly width: number;
  /** Of a matrix; 0 for anything else. */
  readonly side: number;
}

const BYTES: Record<Part, number> = { u8: 1, i32: 4, u32: 4, i64: 8, f16: 2, f32: 4, f64: 8 };
const SCALARS: Part[] = ['u8', 'u8', 'i32', 'u32', 'i64', 'i64', 'f16', 'f32', 'f64'];
const VECTOR_PARTS: Part[] = ['f64', 'f32', 'f16', 'i32'];
const [FIRST_MATRIX, FIRST_QUATERNION, FIRST_VECTOR, LAST_VECTOR, TIME_CODE] = [13, 16, 19, 30, 56];
/** Shorter arrays are stored plain, even if they are marked as compressed. */
const LEAST_COMPRESSED = 16;

/** What a type code stands for; null if it is no number. */
export function numberType(code: number): NumberType | null {
  const of = (part: Part, width: number, side = 0): NumberType => ({ part, width, side });
  if (code === TIME_CODE) return of('f64', 1);
  if (code >= 1 && code <= SCALARS.length) return of(SCALARS[code - 1], 1);
  if (code < FIRST_MATRIX || code > LAST_VECTOR) return null;
  if (code < FIRST_QUATERNION) return of('f64', (code - FIRST_MATRIX + 2) ** 2, code - FIRST_MATRIX + 2);
  if (code < FIRST_VECTOR) return of(VECTOR_PARTS[code - FIRST_QUATERNION], 4);
  return of(VECTOR_PARTS[(code - FIRST_VECTOR) % 4], 2 + ((code - FIRST_VECTOR) >> 2));
}

function allocate(part: Part, length: number): Numbers {
  if (part === 'f16' || part === 'f32') return new Float32Array(length);
  return part === 'u8' || part === 'i32' ? new Int32Array(length) : new Float64Array(length);
}

export function readNumbers(cursor: Cursor, part: Part, length: number): Numbers {
  if (part === 'f32' || part === 'f64' || part === 'i32') {
    // A copy, since the file's bytes need not be aligned.
    const { buffer } = new Uint8Array(cursor.bytes(length * BYTES[part]));
    return part === 'i32'
      ? new Int32Array(buffer)
      : part === 'f32'
        ? new Float32Array(buffer)
        : new Float64Array(buffer);
  }
  cursor.at = cursor.skip(length * BYTES[part]);
  const out = allocate(part, length);
  for (let i = 0; i < length; i++) {
    out[i] = part === 'f16' ? halfFromBits(cursor.view.getUint16(cursor.skip(2), true)) : cursor[part]();
  }
  return out;
}

/** A value that was squeezed into 4 bytes: as it is if it fits, a wide scalar narrowed, and otherwise small integers. */
export function readInlined(cursor: Cursor, { part, width, side }: NumberType, isSigned: boolean): Numbers {
  if (BYTES[part] * width <= 4) return readNumbers(cursor, part, width);
  if (width === 1) return readNumbers(cursor, part === 'f64' ? 'f32' : isSigned ? 'i32' : 'u32', 1);
  const out = allocate(part, width);
  for (let i = 0; i < (side || width); i++) out[i * (side + 1)] = cursor.view.getInt8(cursor.skip(1));
  return out;
}

export function readCompressed(cursor: Cursor, { part, width }: NumberType, count: number): Numbers {
  if (count < LEAST_COMPRESSED || width > 1) return readNumbers(cursor, part, count * width);
  if (part === 'i32' || part === 'i64') return cursor.integers(count, part === 'i32' ? 4 : 8);
  if (part === 'u32') return Float64Array.from(cursor.integers(count), (value) => value >>> 0);
  // Floats are whole numbers, or places in a table.
  const scheme = String.fromCharCode(cursor.u8());
  if (scheme !== 'i' && scheme !== 't') throw damaged('an array is compressed in an unknown way');
  const table = scheme === 't' ? readNumbers(cursor, part, cursor.u32()) : null;
  const integers = cursor.integers(count);
  const out = allocate(part, count);
  for (let i = 0; i < count; i++) {
    if (table && integers[i] >>> 0 >= table.length) throw damaged('an array refers beyond its table');
    out[i] = table ? table[integers[i]] : integers[i];
  }
  return out;
}
