// The numbers and the compression of the binary encoding. Every count is checked against the bytes that are left.
import { LayerFault } from './layer.ts';

/** One byte of LZ4 stands for at most this many. */
const LZ4_RATIO = 255;

/** Of integers in one byte: each takes two bits before LZ4. */
export const MOST_PACKED = 4 * LZ4_RATIO;

export const damaged = (what: string): LayerFault => new LayerFault(`is damaged: ${what}`);

export class Cursor {
  at: number;
  readonly view: DataView;
  private readonly data: Uint8Array;

  constructor(data: Uint8Array, at = 0) {
    this.data = data;
    this.view = new DataView(data.buffer, data.byteOffset, data.byteLength);
    this.at = at;
  }

  get left(): number {
    return this.data.length - this.at;
  }

  /** Passes over some bytes, and returns where they start. */
  skip(length: number): number {
    if (!(this.at >= 0 && length >= 0 && length <= this.left)) throw damaged('it refers to data beyond its end');
    this.at += length;
    return this.at - length;
  }

  bytes(length: number): Uint8Array {
    return this.data.subarray(this.skip(length), this.at);
  }

  u8(): number {
    return this.data[this.skip(1)];
  }

  u32(): number {
    return this.view.getUint32(this.skip(4), true);
  }

  /** Exact up to 2⁵³. */
  i64(): number {
    const at = this.skip(8);
    return this.view.getInt32(at + 4, true) * 2 ** 32 + this.view.getUint32(at, true);
  }

  f64(): number {
    return this.view.getFloat64(this.skip(8), true);
  }

  /** A count, then that many items of at least 4 bytes. */
  vector<T>(read: () => T): T[] {
    const count = this.i64();
    if (!(count >= 0 && count * 4 <= this.left)) throw damaged('a list is longer than the file');
    return Array.from({ length: count }, read);
  }

  /** A size, then LZ4 blocks that give at most `limit` bytes. */
  inflate(limit: number): Uint8Array {
    const packed = new Cursor(this.bytes(this.i64()));
    const out = new Uint8Array(Math.max(Math.min(limit, packed.left * LZ4_RATIO), 0));
    const blocks = packed.u8();
    let size = blocks === 0 ? decodeLz4(packed.bytes(packed.left), out) : 0;
    for (let i = 0; i < blocks; i++) size += decodeLz4(packed.bytes(packed.u32()), out.subarray(size));
    return out.subarray(0, size);
  }

  /**
   * Compressed integers of 4 or 8 bytes. Inflated, they are the commonest step from one to the next, two
   * bits for each that tell whether it takes that step or one of a quarter, half or full width, and those steps.
   */
  integers(count: number): Int32Array;
  integers(count: number, width: 4 | 8): Int32Array | Float64Array;
  integers(count: number, width: 4 | 8 = 4): Int32Array | Float64Array {
    const codeBytes = Math.ceil(count / 4);
    const steps = new Cursor(this.inflate(width + codeBytes + count * width));
    const readStep = (bytes: number): number => {
      if (bytes === 8) return steps.i64();
      const at = steps.skip(bytes);
      if (bytes === 1) return steps.view.getInt8(at);
      return bytes === 2 ? steps.view.getInt16(at, true) : steps.view.getInt32(at, true);
    };
    const common = readStep(width);
    if (!(count >= 0)) throw damaged('a count is negative');
    const codes = steps.bytes(codeBytes);
    const out = width === 4 ? new Int32Array(count) : new Float64Array(count);
    for (let i = 0, last = 0; i < count; last = out[i++]) {
      const code = (codes[i >> 2] >> ((i & 3) * 2)) & 3;
      out[i] = last + (code === 0 ? common : readStep(width >> (3 - code)));
    }
    return out;
  }
}

/** One block of LZ4: runs of literal bytes, each but the last followed by a copy of earlier output. Returns its size. */
function decodeLz4(block: Uint8Array, out: Uint8Array): number {
  let at = 0;
  let size = 0;
  const lengthFrom = (nibble: number): number => {
    let length = nibble;
    for (let more = nibble === 15; more; more = block[at++] === 255) length += block[at];
    return length;
  };
  while (at < block.length) {
    const token = block[at++];
    const literals = lengthFrom(token >> 4);
    if (!(at + literals <= block.length && size + literals <= out.length)) throw damaged('compressed data overruns');
    for (const end = size + literals; size < end; ) out[size++] = block[at++];
    if (at === block.length) break;
    const distance = block[at++] | (block[at++] << 8);
    const copied = lengthFrom(token & 15) + 4;
    if (!(distance > 0 && distance <= size && size + copied <= out.length)) throw damaged('compressed data overruns');
    for (const end = size + copied; size < end; size++) out[size] = out[size - distance];
  }
  return size;
}
