import { KTX2_SIGNATURE } from '../../codecs/ktx2.ts';
import type { EncodedImage, PixelImage } from '../../graph/resources/texture.ts';
import { importPeer } from '../device/optional-peer.ts';
import { type CompressedImage, transcodeImage } from './transcode-image.ts';

export type DecodedImage = PixelImage | CompressedImage | ImageBitmap;

type Sharp = typeof import('sharp');

// PNG, JPEG, WebP, AVIF and GIF. sharp reads much else, SVG among it, that a model has no business holding.
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the files' signatures
const SIGNATURES = /^(\x89PNG\r\n\x1a\n|\xff\xd8\xff|RIFF.{4}WEBP|.{4}ftypavi|GIF8)/s;

/**
 * Decodes to straight alpha, shrunk to the device's limit on a side if it is larger. As glTF requires, a
 * colour profile in the file is ignored.
 */
export async function decodeImage({ bytes }: EncodedImage, device: GPUDevice): Promise<DecodedImage> {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  if (head === KTX2_SIGNATURE) return transcodeImage(bytes, device);
  if (!SIGNATURES.test(head)) throw new Error('it is not a PNG, JPEG, WebP, KTX2, AVIF or GIF file');
  const maxSize = device.limits.maxTextureDimension2D;
  return typeof createImageBitmap === 'function' ? decodeInBrowser(bytes, maxSize) : decodeInNode(bytes, maxSize);
}

async function decodeInBrowser(bytes: Uint8Array, maxSize: number): Promise<ImageBitmap> {
  const asStored: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };
  const bitmap = await createImageBitmap(new Blob([bytes as Uint8Array<ArrayBuffer>]), asStored);
  if (Math.max(bitmap.width, bitmap.height) <= maxSize) return bitmap;
  const size = { resizeWidth: Math.min(bitmap.width, maxSize), resizeHeight: Math.min(bitmap.height, maxSize) };
  return createImageBitmap(bitmap, { ...asStored, ...size, resizeQuality: 'high' }).finally(() => bitmap.close());
}

async function decodeInNode(bytes: Uint8Array, maxSize: number): Promise<PixelImage> {
  const { default: sharp } = await importPeer<Sharp>('sharp', 'decoding a texture in Node');
  const { data, info } = await sharp(bytes, { ignoreIcc: true, failOn: 'error' })
    .resize(maxSize, maxSize, { fit: 'inside', withoutEnlargement: true })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, pixels: data };
}
