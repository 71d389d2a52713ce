// What content counts for in the memory budget.
import { pixelCountOf } from '../../codecs/image-size.ts';
import { KTX2 } from '../../codecs/ktx2.ts';
import type { Texture } from '../../graph/resources/texture.ts';
import { arraysIn } from './arrays.ts';
import { type Part, RESOURCE_LISTS } from './content.ts';

/** A node's columns, index entry and place in a view's lists, with the slack of their growth, as measured by the benchmark. */
const NODE_BYTES = 384;
/** The objects that describe a cell, a resource or a component. */
const RECORD_BYTES = 1024;
const MIPMAPPED_PIXEL_BYTES = 16 / 3;

const sizeOf = (data: unknown): number =>
  [...new Set(arraysIn(data).map(({ buffer }) => buffer))].reduce((sum, { byteLength }) => sum + byteLength, 0);

function gpuBytesOf(image: Texture['image']): number {
  if ('pixels' in image) return image.width * image.height * MIPMAPPED_PIXEL_BYTES;
  const { bitmap, bytes, mimeType } = image;
  if (bitmap) return bitmap.width * bitmap.height * (4 + MIPMAPPED_PIXEL_BYTES);
  // A KTX2 texture stays compressed, at a byte a texel.
  return pixelCountOf(bytes, mimeType) * (mimeType === KTX2 ? MIPMAPPED_PIXEL_BYTES / 4 : MIPMAPPED_PIXEL_BYTES);
}

/** The memory that some parts take in a scene, with a renderer's copies of their vertices and images. */
export function weigh(parts: readonly Part[]): number {
  let bytes = RECORD_BYTES;
  for (const part of parts) {
    if ('positions' in part) {
      bytes += (part.positions.length / 3) * NODE_BYTES;
      continue;
    }
    bytes += part.parent.length * NODE_BYTES + 2 * sizeOf(part.geometries);
    bytes += sizeOf([part.textures, part.skeletons, part.clips]);
    for (const image of new Set(part.textures.map(({ image }) => image))) bytes += gpuBytesOf(image);
    for (const list of RESOURCE_LISTS) bytes += part[list].length * RECORD_BYTES;
    for (const values of part.components.values()) bytes += values.size * RECORD_BYTES;
  }
  return Math.ceil(bytes);
}
