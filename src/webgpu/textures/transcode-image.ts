import { readKtx2Header, transcodeKtx2 } from '../../codecs/ktx2.ts';
import type { PixelImage } from '../../graph/resources/texture.ts';

/** Best first. Each takes a byte a texel, in blocks of 4 × 4. */
const COMPRESSIONS = [
  { feature: 'texture-compression-bc', target: 'bc7', format: 'bc7-rgba-unorm' },
  { feature: 'texture-compression-astc', target: 'astc', format: 'astc-4x4-unorm' },
  { feature: 'texture-compression-etc2', target: 'etc2', format: 'etc2-rgba8unorm' },
] as const;

/** An image with its mipmaps, in a format that the GPU samples without unpacking it. */
export interface CompressedImage {
  readonly width: number;
  readonly height: number;
  readonly format: (typeof COMPRESSIONS)[number]['format'];
  readonly levels: readonly Uint8Array[];
}

/** Turns a KTX2 file into what the device takes, from its first level that is not too large. */
export async function transcodeImage(bytes: Uint8Array, device: GPUDevice): Promise<CompressedImage | PixelImage> {
  const header = readKtx2Header(bytes);
  const limit = device.limits.maxTextureDimension2D;
  const first = Math.max(0, Math.ceil(Math.log2(Math.max(header.width, header.height) / limit)));
  if (first >= header.levelCount) throw new Error(`it has no level within this device's ${limit} on a side`);
  const width = header.width >>> first || 1;
  const height = header.height >>> first || 1;
  const compression = COMPRESSIONS.find(({ feature }) => device.features.has(feature));
  // Mipmaps cannot be drawn into a compressed texture, so a file without them is unpacked.
  if (compression && width % 4 === 0 && height % 4 === 0 && header.levelCount > 1) {
    const levels = await transcodeKtx2(bytes, compression.target, first, header.levelCount);
    return { width, height, format: compression.format, levels };
  }
  const [pixels] = await transcodeKtx2(bytes, 'rgba8', first, first + 1);
  return { width, height, pixels };
}
