import { checkPixelCount, pixelCountOf } from '../codecs/image-size.ts';
import { KTX2, readKtx2Header } from '../codecs/ktx2.ts';
import { IMAGE_KINDS, imageTypeOf } from '../graph/resources/image-type.ts';
import type { EncodedImage } from '../graph/resources/texture.ts';
import { ReadFailure } from './source/read-failure.ts';

/** Names the image's type by its content, and decodes it where the platform can. `admit` may refuse it before that. */
export async function prepareImage(bytes: Uint8Array, admit?: (pixelCount: number) => void): Promise<EncodedImage> {
  const mimeType = imageTypeOf(bytes);
  if (!mimeType) throw new ReadFailure(`is not a ${IMAGE_KINDS} image`);
  try {
    checkPixelCount(bytes, mimeType);
    if (mimeType === KTX2) readKtx2Header(bytes);
  } catch (error) {
    throw new ReadFailure((error as Error).message);
  }
  admit?.(pixelCountOf(bytes, mimeType));
  // Only a renderer knows which format its GPU wants a KTX2 file in.
  if (mimeType === KTX2 || typeof createImageBitmap !== 'function') return { bytes, mimeType };
  try {
    // A Blob takes no shared memory, hence the copy. glTF says to ignore an image's colour profile.
    const blob = new Blob([new Uint8Array(bytes)], { type: mimeType });
    const bitmap = await createImageBitmap(blob, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
    return { bytes, mimeType, bitmap };
  } catch (error) {
    throw new ReadFailure('could not be decoded', 'INVALID_FILE', error);
  }
}
