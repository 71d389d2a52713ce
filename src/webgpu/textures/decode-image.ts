import { AS_STORED, decodeBitmap } from '../../codecs/bitmap.ts';
import { checkPixelCount } from '../../codecs/image-size.ts';
import { KTX2 } from '../../codecs/ktx2.ts';
import { decodeInNode } from '../../codecs/pixels.ts';
import { IMAGE_KINDS, imageTypeOf } from '../../graph/resources/image-type.ts';
import type { EncodedImage, PixelImage } from '../../graph/resources/texture.ts';
import { type CompressedImage, transcodeImage } from './transcode-image.ts';

export type DecodedImage = PixelImage | CompressedImage | ImageBitmap;

/**
 * Decodes to straight alpha, shrunk to the device's limit on a side if it is larger. As glTF requires, a
 * colour profile in the file is ignored.
 */
export async function decodeImage({ bytes }: EncodedImage, device: GPUDevice): Promise<DecodedImage> {
  const type = imageTypeOf(bytes);
  // sharp reads much else, SVG among it, that a model has no business holding.
  if (!type) throw new Error(`it is not a ${IMAGE_KINDS} file`);
  checkPixelCount(bytes, type);
  if (type === KTX2) return transcodeImage(bytes, device);
  const maxSize = device.limits.maxTextureDimension2D;
  return typeof createImageBitmap === 'function' ? decodeInBrowser(bytes, maxSize) : decodeInNode(bytes, maxSize);
}

async function decodeInBrowser(bytes: Uint8Array, maxSize: number): Promise<ImageBitmap> {
  const bitmap = await decodeBitmap(bytes);
  if (Math.max(bitmap.width, bitmap.height) <= maxSize) return bitmap;
  const size = { resizeWidth: Math.min(bitmap.width, maxSize), resizeHeight: Math.min(bitmap.height, maxSize) };
  return createImageBitmap(bitmap, { ...AS_STORED, ...size, resizeQuality: 'high' }).finally(() => bitmap.close());
}
