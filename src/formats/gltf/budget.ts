import type { Source } from '../source/source.ts';
import type { JsonObject } from './json.ts';

const FLOOR = 64 * 2 ** 20;
/** Honest data grows most when a byte of a strip becomes three 4-byte indices, which are then copied. */
const GROWTH = 64;
/** Regular meshes, such as a terrain's grid, compress to about a hundredth. */
const COMPRESSION = 256;
/** A quantised byte becomes a float, which is then copied. */
const UNPACKED_GROWTH = 8;

/**
 * Caps what a file may decode to by its size. A few bytes of JSON can ask for gigabytes, through an
 * accessor with no buffer view, or through many that read the same bytes.
 */
export class Budget {
  private readonly source: Source;
  private spent = 0;
  private unpacked = 0;

  constructor(source: Source) {
    this.source = source;
  }

  /** Call it before allocating. */
  spend(bytes: number, spender: JsonObject): void {
    this.spent += bytes;
    this.check(this.spent, GROWTH, UNPACKED_GROWTH * this.unpacked, spender);
  }

  /** Call it before decompressing to this many bytes. */
  unpack(bytes: number, spender: JsonObject): void {
    this.unpacked += bytes;
    this.check(this.unpacked, COMPRESSION, 0, spender);
  }

  private check(total: number, growth: number, extra: number, spender: JsonObject): void {
    const size = this.source.bytes.length + this.source.siblings.byteCount;
    const limit = FLOOR + growth * size + extra;
    if (total <= limit) return;
    const message = `decodes to more than ${Math.floor(limit / 2 ** 20)} MiB, the limit for a file of ${size} bytes`;
    throw spender.error('', message, 'LIMIT_EXCEEDED');
  }
}
