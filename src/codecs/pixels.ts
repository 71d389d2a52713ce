import type { EncodedImage, PixelImage } from '../graph/resources/texture.ts';
import { importPeer } from './optional-peer.ts';

type Sharp = typeof import('sharp');

/** Of a side. WebGPU's default limit. */
const LARGEST = 8192;

/** For an image that `prepareImage` has passed, and so in a browser has decoded. */
export async function decodePixels({ bytes, bitmap }: EncodedImage): Promise<PixelImage> {
  if (!bitmap) return decodeInNode(bytes, LARGEST);
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.drawImage(bitmap as ImageBitmap, 0, 0);
  return { width, height, pixels: context.getImageData(0, 0, width, height).data };
}

/** To straight alpha, shrunk to `maxSize` on a side if it is larger. A colour profile is ignored. */
export async function decodeInNode(bytes: Uint8Array, maxSize: number): Promise<PixelImage> {
  const { default: sharp } = await importPeer<Sharp>('sharp', 'decoding a texture in Node');
  const { data, info } = await sharp(bytes, { ignoreIcc: true, failOn: 'error' })
    .resize(maxSize, maxSize, { fit: 'inside', withoutEnlargement: true })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, pixels: data };
}
