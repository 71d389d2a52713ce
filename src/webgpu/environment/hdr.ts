// Radiance's picture format, RGBE: a text header, then rows of pixels that share an exponent, usually run-length coded.
import { checkInteger } from '../../base/arguments.ts';
import { HelioError, invalid, quote } from '../../base/errors.ts';

/** An equirectangular panorama: linear r, g, b, rows from the top. Its middle lies along +X, with +Z to the right. */
export interface HdrImage {
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** `width × height × 3` numbers. */
  readonly pixels: Float32Array;
}

/** A 16K panorama, which takes 1.5 GiB as floats. */
const MAX_HDR_PIXELS = 16384 * 8192;
const LONGEST_HEADER = 65536;
/** A run of 127 takes 2 bytes for each of the 4 channels. */
const MOST_PIXELS_PER_BYTE = 127 / 8;

/** That of the largest exponent, with which the brightest pixel just fits a float. */
const LARGEST_SCALE = 2 ** 119;

const refuse = (why: string) => new HelioError('INVALID_FILE', `the .hdr file ${why}`);

export function checkHdrImage(name: string, image: HdrImage): HdrImage {
  if (typeof image !== 'object' || image === null) throw invalid(name, "'studio' or an image from decodeHdr", image);
  const count = checkInteger(`${name}.width`, image.width, 1) * checkInteger(`${name}.height`, image.height, 1) * 3;
  if (!(image.pixels instanceof Float32Array) || image.pixels.length !== count) {
    throw invalid(`${name}.pixels`, `a Float32Array of ${count}`, image.pixels);
  }
  return image;
}

/** Reads a Radiance `.hdr` file, for the option `environment`. */
export function decodeHdr(file: Uint8Array | ArrayBuffer): HdrImage {
  const bytes = file instanceof ArrayBuffer ? new Uint8Array(file) : file;
  if (!ArrayBuffer.isView(bytes) || bytes.BYTES_PER_ELEMENT !== 1) throw invalid('file', "a file's bytes", file);
  const { width, height, bottomUp, exposure, start } = readHeader(bytes);
  if (width * height > MAX_HDR_PIXELS) {
    throw new HelioError(
      'LIMIT_EXCEEDED',
      `an .hdr file holds up to ${MAX_HDR_PIXELS} pixels, not ${width} × ${height}`,
    );
  }
  if (width * height > (bytes.length - start) * MOST_PIXELS_PER_BYTE) throw refuse('is cut short');

  const scales = Float64Array.from(
    { length: 256 },
    (_, exponent) => exponent && Math.min(2 ** (exponent - 136) / exposure, LARGEST_SCALE),
  );
  const pixels = new Float32Array(width * height * 3);
  const row = new Uint8Array(width * 4);
  for (let y = 0, at = start; y < height; y++) {
    at = readRow(bytes, at, row);
    for (let x = 0, to = (bottomUp ? height - 1 - y : y) * width * 3; x < row.length; x += 4) {
      for (let channel = 0; channel < 3; channel++) pixels[to++] = row[x + channel] * scales[row[x + 3]];
    }
  }
  return { width, height, pixels };
}

function readHeader(bytes: Uint8Array) {
  const text = Array.from(bytes.subarray(0, LONGEST_HEADER), (byte) => String.fromCharCode(byte)).join('');
  if (!text.startsWith('#?')) throw refuse('does not start with "#?RADIANCE"');
  const size = /\n\r?\n([^\n]*)\n/.exec(text);
  if (!size) throw refuse('is cut short');
  const header = text.slice(0, size.index);
  const format = /^FORMAT=\s*(\S+)/m.exec(header)?.[1] ?? '32-bit_rle_rgbe';
  if (format !== '32-bit_rle_rgbe') throw new HelioError('UNSUPPORTED', `the .hdr format ${quote(format)} is not read`);
  const [, sign, height, width] = /^([-+])Y ([1-9]\d*) \+X ([1-9]\d*)\s*$/.exec(size[1]) ?? [];
  if (!sign) throw refuse(`gives its size as ${quote(size[1])}, and not like "-Y 512 +X 1024"`);
  // Each tool that brightened the pixels has noted by how much.
  const exposure = [...header.matchAll(/^EXPOSURE=(.*)/gm)].reduce((product, [, by]) => product * (Number(by) || 1), 1);
  if (!(exposure > 0 && exposure < Infinity)) throw refuse(`has an exposure of ${exposure}, and not one above 0`);
  return { width: +width, height: +height, bottomUp: sign === '+', exposure, start: size.index + size[0].length };
}

/** Fills `row` with r, g, b and exponent for each pixel, and returns where the next row starts. */
function readRow(bytes: Uint8Array, start: number, row: Uint8Array): number {
  const width = row.length / 4;
  const coded = bytes[start] === 2 && bytes[start + 1] === 2 && bytes[start + 2] < 128 && width >= 8 && width < 32768;
  if (!coded) {
    if (start + row.length > bytes.length) throw refuse('is cut short');
    row.set(bytes.subarray(start, start + row.length));
    return start + row.length;
  }
  if (start + 4 > bytes.length) throw refuse('is cut short');
  if (bytes[start + 2] * 256 + bytes[start + 3] !== width) throw refuse('has a row of the wrong width');
  let at = start + 4;
  for (let channel = 0; channel < 4; channel++) {
    for (let x = 0; x < width; ) {
      const code = bytes[at++];
      const repeats = code > 128;
      const count = repeats ? code - 128 : code;
      const end = at + (repeats ? 1 : count);
      if (!(end <= bytes.length)) throw refuse('is cut short');
      if (count === 0 || x + count > width) throw refuse('has a run that does not fit its row');
      for (let i = 0; i < count; i++) row[x++ * 4 + channel] = bytes[repeats ? at : at + i];
      at = end;
    }
  }
  return at;
}
