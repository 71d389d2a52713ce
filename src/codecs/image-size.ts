// The size that an image file claims, read from its header, so that a few bytes cannot make a decoder ask for gigabytes.

/** A square of 16384, the largest texture of any GPU. It takes 1 GiB. */
const MAX_IMAGE_PIXELS = 2 ** 28;
/** An AVIF file lists the sizes of its image, tiles and thumbnails ahead of their data. */
const AVIF_HEAD_BYTES = 2 ** 16;

const code = (text: string): number => [...text].reduce((word, letter) => word * 256 + letter.charCodeAt(0), 0);

/** Each reads past the end of a truncated file. */
const READERS: Readonly<Record<string, (file: DataView) => number>> = {
  'image/png': (file) => file.getUint32(16) * file.getUint32(20),
  'image/gif': (file) => file.getUint16(6, true) * file.getUint16(8, true),
  'image/ktx2': (file) => file.getUint32(20, true) * file.getUint32(24, true),
  'image/jpeg'(file) {
    for (let at = 2; ; ) {
      const marker = file.getUint16(at);
      // The starts of frames, but for three other markers in their range. Decoders pass over stray bytes.
      if (marker >> 4 === 0xffc && ![4, 8, 12].includes(marker & 15))
        return file.getUint16(at + 5) * file.getUint16(at + 7);
      const hasLength = marker >= 0xffc0 && marker < 0xffff && (marker < 0xffd0 || marker > 0xffd9);
      at += hasLength ? 2 + file.getUint16(at + 2) : 1;
    }
  },
  'image/webp'(file) {
    const area = (width: number, height: number, mask: number, less: number) =>
      ((width & mask) + less) * ((height & mask) + less);
    const form = file.getUint32(12);
    if (form === code('VP8X')) return area(file.getUint32(24, true), file.getUint32(26, true) >>> 8, 0xffffff, 1);
    if (form === code('VP8L')) return area(file.getUint32(21, true), file.getUint32(21, true) >>> 14, 0x3fff, 1);
    return area(file.getUint16(26, true), file.getUint16(28, true), 0x3fff, 0);
  },
  'image/avif'(file) {
    const extent = code('ispe');
    let most = 0;
    for (let at = 4; at + 16 <= Math.min(file.byteLength, AVIF_HEAD_BYTES); at++) {
      if (file.getUint32(at) !== extent || file.getUint32(at - 4) !== 20) continue;
      most = Math.max(most, file.getUint32(at + 8) * file.getUint32(at + 12));
    }
    return most;
  },
};

/** 0 if the header does not say, which leaves it to a decoder to refuse the file. */
export function pixelCountOf(bytes: Uint8Array, mimeType: string | null): number {
  try {
    return READERS[mimeType ?? ''](new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  } catch {
    return 0;
  }
}

/** Throws an `Error` for an image that is too large to decode. */
export function checkPixelCount(bytes: Uint8Array, mimeType: string): void {
  const count = pixelCountOf(bytes, mimeType);
  if (count > MAX_IMAGE_PIXELS) throw new Error(`has ${count} pixels, over the limit of ${MAX_IMAGE_PIXELS}`);
}
