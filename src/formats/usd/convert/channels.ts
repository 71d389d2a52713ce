import { linearFromSrgb, srgbFromLinear } from '../../../base/srgb.ts';
import type { PixelImage } from '../../../graph/resources/texture.ts';

/** One channel of an image, and what turns its bytes into an input's value. */
export interface Channel {
  readonly image: PixelImage;
  readonly channel: number;
  readonly isSrgb: boolean;
  readonly scale: number;
  readonly bias: number;
}

/** An image as large as the largest of theirs, with these as its r, g, b and a. A channel that is missing is 1. */
export function packChannels(channels: readonly (Channel | undefined)[], asSrgb: boolean): PixelImage {
  const images = channels.flatMap((each) => each?.image ?? []);
  const { width, height } = images.reduce((a, b) => (b.width * b.height > a.width * a.height ? b : a));
  const pixels = new Uint8Array(width * height * 4).fill(255);
  channels.forEach((source, lane) => {
    if (!source) return;
    const { image, channel, isSrgb, scale, bias } = source;
    const table = Uint8ClampedArray.from({ length: 256 }, (_, byte) => {
      const value = (isSrgb ? linearFromSrgb(byte / 255) : byte / 255) * scale + bias;
      return 255 * (asSrgb && lane < 3 ? srgbFromLinear(value) : value);
    });
    const columns = Int32Array.from({ length: width }, (_, x) => Math.floor(((x + 0.5) * image.width) / width));
    for (let y = 0, at = lane; y < height; y++) {
      const row = Math.floor(((y + 0.5) * image.height) / height) * image.width;
      for (let x = 0; x < width; x++, at += 4) pixels[at] = table[image.pixels[(row + columns[x]) * 4 + channel]];
    }
  });
  return { width, height, pixels };
}
