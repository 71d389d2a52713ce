import type { EncodedImage } from '../graph/resources/texture.ts';
import { ReadFailure } from './source/read-failure.ts';

/** Media types, each with some text at an offset that only such a file has. */
const SIGNATURES: readonly (readonly [mimeType: string, offset: number, text: string])[] = [
  ['image/png', 0, '\x89PNG\r\n\x1a\n'],
  ['image/jpeg', 0, '\xff\xd8\xff'],
  ['image/webp', 8, 'WEBP'],
  ['image/avif', 4, 'ftypavi'],
  ['image/gif', 0, 'GIF8'],
];

/** Names the image's type by its content, as declared types are often wrong, and decodes it where the platform can. */
export async function prepareImage(bytes: Uint8Array): Promise<EncodedImage> {
  const head = String.fromCharCode(...bytes.subarray(0, 16));
  const mimeType = SIGNATURES.find(([, offset, text]) => head.startsWith(text, offset))?.[0];
  if (!mimeType) throw new ReadFailure('is not a PNG, JPEG, WebP, AVIF or GIF image');
  if (typeof createImageBitmap !== 'function') return { bytes, mimeType };
  try {
    // A Blob takes no shared memory, hence the copy. glTF says to ignore an image's colour profile.
    const blob = new Blob([new Uint8Array(bytes)], { type: mimeType });
    const bitmap = await createImageBitmap(blob, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
    return { bytes, mimeType, bitmap };
  } catch (error) {
    throw new ReadFailure('could not be decoded', 'INVALID_FILE', error);
  }
}
