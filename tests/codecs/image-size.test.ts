import sharp from 'sharp';
import { expect, test } from 'vitest';
import { pixelCountOf } from '../../src/codecs/image-size.ts';
import { imageTypeOf } from '../../src/graph/resources/image-type.ts';
import { ktx2Bytes } from '../support/gltf-builder.ts';

const image = (channels = 3) => sharp({ create: { width: 300, height: 7, channels, background: '#f008' } });
const countOf = (bytes) => pixelCountOf(bytes, imageTypeOf(bytes));

test.each([
  ['PNG', image().png()],
  ['GIF', image().gif()],
  ['JPEG', image().withMetadata().jpeg()],
  ['progressive JPEG', image().jpeg({ progressive: true })],
  ['lossy WebP', image().webp()],
  ['lossless WebP', image().webp({ lossless: true })],
  ['extended WebP', image(4).webp()],
  ['AVIF', image().avif({ effort: 0 })],
])('the header of a %s gives its pixels, and no prefix of it gives another count', async (_, written) => {
  const bytes = await written.toBuffer();
  expect(countOf(bytes)).toBe(2100);
  expect(new Set(Array.from(bytes, (_, size) => countOf(bytes.subarray(0, size + 1))))).toEqual(new Set([0, 2100]));
});

test('so does that of a KTX2', () => {
  expect(countOf(ktx2Bytes(12, 8, 1, () => [0, 0, 0, 0]))).toBe(96);
});
