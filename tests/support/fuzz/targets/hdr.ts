import assert from 'node:assert/strict';
import { decodeHdr } from '../../../../src/webgpu/environment/hdr.ts';
import { mutateBytes, mutateText } from '../mutate.ts';
import { refusedOrUsable } from '../oracle.ts';

const fileOf = (size, body) =>
  Buffer.concat([
    Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=2\nEXPOSURE=0.5\n\n${size}\n`),
    Buffer.from(body),
  ]);

const CODED_ROW = [2, 2, 0, 8, 136, 128, 8, 0, 16, 32, 48, 64, 80, 96, 112, 134, 0, 2, 64, 192, 136, 129];

export default {
  seeds: () => [
    { 'a.hdr': fileOf('-Y 2 +X 8', [...CODED_ROW, ...CODED_ROW]) },
    { 'a.hdr': fileOf('+Y 2 +X 1', [128, 64, 32, 131, 9, 9, 9, 0]) },
  ],
  mutate: (bytes, random) => random.pick([mutateBytes, mutateText])(bytes, random),
  run: (_, bytes) =>
    refusedOrUsable(
      () => decodeHdr(bytes),
      ({ width, height, pixels }) => {
        assert.equal(pixels.length, width * height * 3);
        assert(
          pixels.every((value) => value >= 0 && value < Infinity),
          'a pixel is no amount of light',
        );
      },
    ),
};
