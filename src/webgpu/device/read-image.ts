import { HelioError } from '../../base/errors.ts';
import { linearFromSrgb, srgbFromLinear } from '../../base/srgb.ts';
import { BufferUsage, MAP_MODE_READ } from './flags.ts';
import type { GpuContext } from './gpu-context.ts';

/** 8-bit r, g, b, a with straight alpha, rows from the top. It is a valid `image` for a texture. */
export interface RenderedImage {
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** `width × height × 4` bytes, as `ImageData` takes them. */
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
}

/** Of a texture that `readImage` reads. */
export interface ImageShape {
  readonly size: [width: number, height: number];
  readonly format: 'rgba8unorm' | 'rgba8unorm-srgb';
}

const ROW_ALIGNMENT = 256;

/** What was to be read never came. */
export class DeviceLostError extends HelioError {}

/** Reads a texture as it is now. It may be freed as soon as this returns. */
export async function readRows(gpu: GpuContext, texture: GPUTexture, texelBytes: number) {
  const { width, height } = texture;
  const rowBytes = width * texelBytes;
  const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const buffer = gpu.createBuffer('the image', bytesPerRow * height, BufferUsage.MAP_READ);
  try {
    gpu.submit('read back', (encoder) =>
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]),
    );
    await buffer.mapAsync(MAP_MODE_READ);
  } catch (cause) {
    gpu.free(buffer);
    throw new DeviceLostError('UNSUPPORTED', 'the GPU device was lost', { cause });
  }
  const rows = new Uint8Array(buffer.getMappedRange());
  const bytes = new Uint8ClampedArray(rowBytes * height);
  for (let y = 0; y < height; y++) bytes.set(rows.subarray(y * bytesPerRow, y * bytesPerRow + rowBytes), y * rowBytes);
  gpu.free(buffer);
  return bytes;
}

/** `readRows`, for an `rgba8unorm` or `rgba8unorm-srgb` texture. */
export async function readImage(gpu: GpuContext, texture: GPUTexture): Promise<RenderedImage> {
  const { width, height, format } = texture;
  const pixels = await readRows(gpu, texture, 4);
  straightenAlpha(pixels, format === 'rgba8unorm-srgb');
  return { width, height, pixels };
}

/** A target holds linear colour times alpha, encoded afterwards if it is sRGB. */
function straightenAlpha(pixels: Uint8ClampedArray, srgb: boolean): void {
  for (let at = 0; at < pixels.length; at += 4) {
    const alpha = pixels[at + 3] / 255;
    if (alpha === 0 || alpha === 1) continue;
    for (let channel = at; channel < at + 3; channel++) {
      const stored = pixels[channel] / 255;
      pixels[channel] = 255 * (srgb ? srgbFromLinear(linearFromSrgb(stored) / alpha) : stored / alpha);
    }
  }
}
