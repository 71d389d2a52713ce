import type { JsonObject } from './json.ts';

const FREE_BYTES = 64 * 2 ** 20;
/** Honest data grows most when a byte of a strip becomes three 4-byte indices, which are then copied. */
const MAX_GROWTH = 64;
/** Regular meshes, such as a terrain's grid, compress to about a hundredth. */
const MAX_COMPRESSION = 256;
/** A quantised byte becomes a float, which is then copied. */
const MAX_UNPACKED_GROWTH = 8;
/** Textures of one colour take next to no bytes. These are 32 of them, at 4096 on a side. */
const FREE_PIXELS = 2 ** 29;
/** A JPEG of the lowest quality has about 50. */
const MAX_PIXELS_PER_BYTE = 256;

/**
 * Caps what a file may decode to by its size. A few bytes of JSON can ask for gigabytes: through an accessor with
 * no buffer view, through many that read the same bytes, or through many nodes that share something large.
 */
export class Budget {
  private readonly sizeRead: () => number;
  private spent = 0;
  private unpacked = 0;
  private pixels = 0;

  /** `sizeRead` gives the bytes of the file, and of those it refers to that have been read so far. */
  constructor(sizeRead: () => number) {
    this.sizeRead = sizeRead;
  }

  /** The bytes that may still be spent. */
  get room(): number {
    return FREE_BYTES + MAX_GROWTH * this.sizeRead() + MAX_UNPACKED_GROWTH * this.unpacked - this.spent;
  }

  /** The bytes that may still be decompressed. */
  get roomToUnpack(): number {
    return FREE_BYTES + MAX_COMPRESSION * this.sizeRead() - this.unpacked;
  }

  /** Call it before allocating. */
  spend(bytes: number, spender: JsonObject): void {
    if (bytes > this.room) throw this.refusal(inMebibytes(this.spent + this.room), spender);
    this.spent += bytes;
  }

  /** Call it before decompressing to this many bytes. */
  unpack(bytes: number, spender: JsonObject): void {
    if (bytes > this.roomToUnpack) throw this.refusal(inMebibytes(this.unpacked + this.roomToUnpack), spender);
    this.unpacked += bytes;
  }

  /** Call it before an image of this many pixels is decoded, or left for a renderer to decode. */
  paint(pixels: number, spender: JsonObject): void {
    const limit = FREE_PIXELS + MAX_PIXELS_PER_BYTE * this.sizeRead();
    this.pixels += pixels;
    if (this.pixels > limit) throw this.refusal(`${limit} pixels`, spender);
  }

  private refusal(limit: string, spender: JsonObject): Error {
    const message = `decodes to more than ${limit}, the limit for a file of ${this.sizeRead()} bytes`;
    return spender.error('', message, 'LIMIT_EXCEEDED');
  }
}

const inMebibytes = (bytes: number): string => `${Math.floor(bytes / 2 ** 20)} MiB`;
