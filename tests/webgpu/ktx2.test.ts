import { createRenderer } from 'helio-scene/webgpu';
import { expect, onTestFinished, test, vi } from 'vitest';
import { transcodeImage } from '../../src/webgpu/textures/transcode-image.ts';
import { ktx2Bytes } from '../support/gltf-builder.ts';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { BLUE, expectPixel, GREEN, RED } from '../support/gpu-pixels.ts';

const onError = vi.fn();
const OPTIONS = { antialias: false, toneMapping: 'none', onError };
const plain = useRenderer(OPTIONS);

const GREY = [128, 128, 128, 255];
const YELLOW = [255, 255, 0, 255];
/** Four quarters, and yellow in every smaller level. */
const quarters = (side, levels) =>
  ktx2Bytes(side, side, levels, (level, x, y) => (level > 0 ? YELLOW : [RED, GREEN, BLUE, GREY][(y * 2 + x) % 4]));

function poster(bytes) {
  const { scene, view, add } = stage(1);
  const texture = scene.textures.create({ magFilter: 'nearest', image: { bytes, mimeType: 'image/ktx2' } });
  add(square(), flat([1, 1, 1], { baseColorTexture: { texture } }));
  return view;
}

async function expectQuarters(renderer, view) {
  const image = await renderer.renderToImage(view, { width: 64, height: 64 });
  for (const [i, color] of [RED, GREEN, BLUE, GREY].entries())
    expectPixel(image, 16 + (i % 2) * 32, i < 2 ? 16 : 48, color, 2);
}

test('a KTX2 texture is unpacked on a device with no compression', () =>
  expectQuarters(plain.renderer, poster(quarters(8, 4))));

test("on the renderer's own device it stays compressed, with the file's mipmaps", async () => {
  const renderer = await createRenderer(OPTIONS);
  onTestFinished(() => renderer.dispose());
  const view = poster(quarters(8, 4));
  await expectQuarters(renderer, view);
  expectPixel(await renderer.renderToImage(view, { width: 2, height: 2 }), 0, 0, YELLOW, 2);
  expect(onError).not.toHaveBeenCalled();
});

test.each([
  ['bc', 8, 4, { format: 'bc7-rgba-unorm', width: 8, sizes: [64, 16, 16, 16] }],
  ['astc', 32, 3, { format: 'astc-4x4-unorm', width: 16, sizes: [256, 64] }],
  ['etc2', 8, 2, { format: 'etc2-rgba8unorm', width: 8, sizes: [64, 16] }],
  ['bc', 6, 2, { format: undefined, width: 6, sizes: [144] }],
  ['bc', 8, 1, { format: undefined, width: 8, sizes: [256] }],
])('with %s, %i on a side in %i levels, and a limit of 16, gives %j', async (family, side, count, expected) => {
  const device = { features: new Set([`texture-compression-${family}`]), limits: { maxTextureDimension2D: 16 } };
  const { format, width, levels, pixels } = await transcodeImage(quarters(side, count), device);
  expect({ format, width, sizes: (levels ?? [pixels]).map(({ length }) => length) }).toEqual(expected);
});

test('a file cut short is reported', async () => {
  await expect(
    plain.renderer.renderToImage(poster(quarters(8, 4).subarray(0, 230)), { width: 8, height: 8 }),
  ).rejects.toThrow(/^INVALID_FILE: .*cannot be decoded/);
});
