import type { PixelImage } from '../graph/resources/texture.ts';
import { crc32, viewOf } from './crc32.ts';

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
const FILTER_UP = 2;

/** An 8-bit PNG with alpha (ISO/IEC 15948), with no image library. A canvas would lose the colour of clear pixels. */
export async function encodePng({ width, height, pixels }: PixelImage): Promise<Uint8Array> {
  const header = Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0);
  viewOf(header).setUint32(0, width);
  viewOf(header).setUint32(4, height);

  const stride = width * 4;
  const rows = new Uint8Array((1 + stride) * height);
  for (let y = 0, to = 0; y < height; y++) {
    rows[to++] = FILTER_UP;
    for (let at = y * stride; at < (y + 1) * stride; at++) rows[to++] = pixels[at] - (y > 0 ? pixels[at - stride] : 0);
  }
  const deflated = await new Response(
    new Blob([rows]).stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  const chunks = [chunk('IHDR', header), chunk('IDAT', new Uint8Array(deflated)), chunk('IEND', new Uint8Array())];
  return new Uint8Array(await new Blob([Uint8Array.from(SIGNATURE), ...chunks]).arrayBuffer());
}

function chunk(type: string, data: Uint8Array): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(12 + data.length);
  const view = viewOf(bytes);
  view.setUint32(0, data.length);
  bytes.set(new TextEncoder().encode(type), 4);
  bytes.set(data, 8);
  view.setUint32(8 + data.length, crc32(view, 4, 8 + data.length));
  return bytes;
}
