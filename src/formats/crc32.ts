// The CRC-32 of zlib and PNG, eight bytes a step (Kounavis and Berry 2005, "slicing-by-8").
// It catches every damage that lies within four bytes, and all but one in 4 billion of the rest.

const POLYNOMIAL = 0xedb88320;

/** From about this many bytes, a call into Node's zlib pays. On a large file it is several times as fast. */
const MANY_BYTES = 4096;

let tables: Int32Array | undefined;

function makeTables(): Int32Array {
  const made = new Int32Array(8 * 256);
  for (let byte = 0; byte < 256; byte++) {
    let crc = byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ POLYNOMIAL : crc >>> 1;
    made[byte] = crc;
  }
  for (let i = 256; i < made.length; i++) made[i] = (made[i - 256] >>> 8) ^ made[made[i - 256] & 255];
  return made;
}

/** Of the bytes from `start` up to `end`. */
export function crc32(bytes: DataView, start: number, end: number): number {
  const zlib = end - start < MANY_BYTES ? undefined : globalThis.process?.getBuiltinModule?.('node:zlib');
  if (zlib?.crc32) return zlib.crc32(new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start));
  tables ??= makeTables();
  const t = tables;
  let crc = -1;
  let at = start;
  for (; at + 8 <= end; at += 8) {
    const a = crc ^ bytes.getInt32(at, true);
    const b = bytes.getInt32(at + 4, true);
    const fromB = t[768 + (b & 255)] ^ t[512 + ((b >>> 8) & 255)] ^ t[256 + ((b >>> 16) & 255)] ^ t[b >>> 24];
    crc =
      fromB ^ t[1792 + (a & 255)] ^ t[1536 + ((a >>> 8) & 255)] ^ t[1280 + ((a >>> 16) & 255)] ^ t[1024 + (a >>> 24)];
  }
  for (; at < end; at++) crc = (crc >>> 8) ^ t[(crc ^ bytes.getUint8(at)) & 255];
  return ~crc >>> 0;
}

export const viewOf = ({ buffer, byteOffset, byteLength }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, byteLength);
