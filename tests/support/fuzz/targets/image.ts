// The headers that are read before an image goes to a decoder, and what KTX2's lets through to Basis Universal.
import assert from 'node:assert/strict';
import sharp from 'sharp';
import { pixelCountOf } from '../../../../src/codecs/image-size.ts';
import { KTX2, readKtx2Header, transcodeKtx2 } from '../../../../src/codecs/ktx2.ts';
import { prepareImage } from '../../../../src/formats/image-file.ts';
import { ReadFailure } from '../../../../src/formats/source/read-failure.ts';
import { ktx2Bytes } from '../../gltf-builder.ts';
import { mutateBytes } from '../mutate.ts';

async function seeds() {
  const image = sharp({ create: { width: 9, height: 7, channels: 4, background: '#f008' } });
  const files = await Promise.all(
    ['png', 'jpeg', 'webp', 'gif', 'avif'].map((type) => image.clone().toFormat(type).toBuffer()),
  );
  const blocks = [1, 2, 3, 4].map((levels) => ktx2Bytes(8, 8, levels, () => [1, 2, 3, 4]));
  return [...files, ...blocks].map((bytes) => ({ image: bytes }));
}

async function run(_, bytes) {
  const image = await prepareImage(bytes).catch((error) => assert(error instanceof ReadFailure, error));
  if (!image) return false;
  assert(pixelCountOf(bytes, image.mimeType) <= 2 ** 28, 'too many pixels were let through');
  if (image.mimeType !== KTX2) return true;
  const { width, height } = readKtx2Header(bytes);
  // The renderer reports whatever Basis throws.
  const levels = await transcodeKtx2(bytes, 'rgba8', 0, 1).catch(() => null);
  if (levels) assert.equal(levels[0].length, width * height * 4);
  return levels !== null;
}

export default { seeds, mutate: mutateBytes, run };
