// Truevision TGA, which film pipelines use and neither browsers nor sharp read: grey or true colour, plain or in runs.
import type { PixelImage } from '../../../graph/resources/texture.ts';
import { ReadFailure } from '../../source/read-failure.ts';

const HEADER_BYTES = 18;
const [TRUE_COLOR, GREY, IN_RUNS] = [2, 3, 8];
const [FROM_RIGHT, FROM_TOP] = [16, 32];
const LONGEST_RUN = 128;

export function decodeTga(bytes: Uint8Array): PixelImage {
  const [idLength, hasPalette, type] = bytes;
  const [width, height] = [12, 14].map((at) => bytes[at] | (bytes[at + 1] << 8));
  const [size, flags] = [bytes[16] / 8, bytes[17]];
  const isGrey = (type & ~IN_RUNS) === GREY && size === 1;
  if (hasPalette || !(isGrey || ((type & ~IN_RUNS) === TRUE_COLOR && (size === 3 || size === 4)))) {
    throw new ReadFailure('is not a TGA image of 8 bits of grey, or of 24 or 32 of colour');
  }
  const count = width * height;
  if (count === 0 || count > (bytes.length / (size + (type & IN_RUNS ? 1 : 0))) * (type & IN_RUNS ? LONGEST_RUN : 1)) {
    throw new ReadFailure('is cut short');
  }
  const pixels = new Uint8Array(count * 4);
  let at = HEADER_BYTES + idLength;
  for (let i = 0; i < count; ) {
    if (at >= bytes.length) throw new ReadFailure('is cut short');
    const packet = type & IN_RUNS ? bytes[at++] : 0;
    const repeats = packet >= LONGEST_RUN;
    for (const end = Math.min(i + (packet % LONGEST_RUN) + 1, count); i < end; i++) {
      if (at + size > bytes.length) throw new ReadFailure('is cut short');
      const [x, y] = [i % width, Math.floor(i / width)];
      const out = ((flags & FROM_TOP ? y : height - 1 - y) * width + (flags & FROM_RIGHT ? width - 1 - x : x)) * 4;
      for (let part = 0; part < 3; part++) pixels[out + part] = bytes[isGrey ? at : at + 2 - part];
      pixels[out + 3] = size === 4 ? bytes[at + 3] : 255;
      if (!repeats) at += size;
    }
    if (repeats) at += size;
  }
  return { width, height, pixels };
}
