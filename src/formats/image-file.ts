import { KTX2_SIGNATURE, readKtx2Header } from '../codecs/ktx2.ts';
import type { EncodedImage } from '../graph/resources/texture.ts';
import { ReadFailure } from './source/read-failure.ts';

/** Media types, each with some text at an offset that only such a file has. */
const SIGNATURES: readonly (readonly [mimeType: string, offset: number, text: string])[] = [
  ['image/png', 0, '\x89PNG\r\n\x1a\n'],
  ['image/jpeg', 0, '\xff\xd8\xff'],
  ['image/webp', 8, 'WEBP'],
  ['image/avif', 4, 'ftypavi'],
  ['image/gif', 0, 'GIF8'],
  ['image/ktx2', 0, KTX2_SIGNATURE],
];

/** The media type of an image file, by its content, as declared types are often wrong. */
export function typeOfImage(bytes: Uint8Array): string | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, 16));
  return SIGNATURES.find(([, offset, text]) => head.startsWith(text, offset))?.[0];
}

/** Names the image's type, and decodes it where the platform can. */
export async function prepareImage(bytes: Uint8Array): Promise<EncodedImage> {
  const mimeType = typeOfImage(bytes);
  if (!mimeType) throw new ReadFailure('is not a PNG, JPEG, WebP, KTX2, AVIF or GIF image');
  // Only a renderer knows which format its GPU wants a KTX2 file in.
  if (mimeType === 'image/ktx2') checkKtx2(bytes);
  if (mimeType === 'image/ktx2' || typeof createImageBitmap !== 'function') return { bytes, mimeType };
  try {
    // A Blob takes no shared memory, hence the copy. glTF says to ignore an image's colour profile.
    const blob = new Blob([new Uint8Array(bytes)], { type: mimeType });
    const bitmap = await createImageBitmap(blob, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
    return { bytes, mimeType, bitmap };
  } catch (error) {
    throw new ReadFailure('could not be decoded', 'INVALID_FILE', error);
  }
}

function checkKtx2(bytes: Uint8Array): void {
  try {
    readKtx2Header(bytes);
  } catch (error) {
    throw new ReadFailure((error as Error).message);
  }
}
