import { crc32, deflateSync } from 'node:zlib';
import type { PixelImage } from '../graph/resources/texture.ts';

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const FILTER_UP = 2;

/** An 8-bit sRGB PNG with alpha (ISO/IEC 15948). With it, a model that has no textures needs no image library. */
export function encodePng({ width, height, pixels }: PixelImage): Buffer {
  const header = Buffer.of(0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);

  const stride = width * 4;
  const rows = Buffer.alloc((1 + stride) * height);
  for (let y = 0, to = 0; y < height; y++) {
    rows[to++] = FILTER_UP;
    for (let at = y * stride; at < (y + 1) * stride; at++) rows[to++] = pixels[at] - (y > 0 ? pixels[at - stride] : 0);
  }
  const chunks = [chunk('IHDR', header), chunk('sRGB', Buffer.of(0)), chunk('IDAT', deflateSync(rows))];
  return Buffer.concat([SIGNATURE, ...chunks, chunk('IEND', Buffer.of())]);
}

function chunk(type: string, data: Buffer): Buffer {
  const bytes = Buffer.alloc(12 + data.length);
  bytes.writeUInt32BE(data.length);
  bytes.write(type, 4);
  bytes.set(data, 8);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), 8 + data.length);
  return bytes;
}
