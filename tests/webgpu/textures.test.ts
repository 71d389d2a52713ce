import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { BLACK, BLUE, expectPixel, GREEN, pixelAt, RED, WHITE } from '../support/gpu-pixels.ts';

const onError = vi.fn();
const gpu = useRenderer({ antialias: false, toneMapping: 'none', environmentIntensity: 0, onError });
const draw = (view, size = 64) => gpu.renderer.renderToImage(view, { width: size, height: size });

const imageOf = (width, texels) => ({ width, height: texels.length / width, pixels: Uint8Array.from(texels.flat()) });
const QUARTERS = imageOf(2, [RED, GREEN, BLUE, WHITE]);
const fileOf = ({ width, height, pixels }) => sharp(pixels, { raw: { width, height, channels: 4 } });
const encoded = async (file) => ({ bytes: await file.toBuffer(), mimeType: '' });

/** A square that fills the picture with a texture. */
function poster(options, geometry = {}, uvSet = 0) {
  const { scene, view, add } = stage(1);
  const texture = scene.textures.create({ magFilter: 'nearest', ...options });
  add({ ...square(), ...geometry }, flat([1, 1, 1], { baseColorTexture: { texture, uvSet } }));
  return { scene, view, texture };
}

const quarters = (image) => [16, 48].flatMap((y) => [16, 48].map((x) => pixelAt(image, x, y)));

test("uv (0, 0) is an image's top left, whether it is given as pixels or as a file", async () => {
  const files = [
    fileOf(QUARTERS).png(),
    fileOf(QUARTERS).png({ palette: true }),
    fileOf(QUARTERS).webp({ lossless: true }),
  ];
  for (const image of [QUARTERS, ...(await Promise.all(files.map(encoded)))]) {
    expect(quarters(await draw(poster({ image }).view))).toEqual([RED, GREEN, BLUE, WHITE]);
  }
});

test('grey, 16-bit and JPEG files keep their sRGB codes', async () => {
  const grey = () => fileOf(imageOf(1, [[128, 128, 128, 255]]));
  for (const file of [grey().toColourspace('b-w').png(), grey().toColourspace('rgb16').png(), grey().jpeg()]) {
    expectPixel(await draw(poster({ image: await encoded(file) }).view), 32, 32, [128, 128, 128, 255]);
  }
});

test('a slot reads the uv set that it names', async () => {
  const geometry = { uvs1: square().uvs.map((value) => 1 - value) };
  expect(quarters(await draw(poster({ image: QUARTERS }, geometry, 1).view))).toEqual([WHITE, BLUE, GREEN, RED]);
});

test.each([
  ['repeat', [RED, GREEN, RED, GREEN]],
  ['mirror-repeat', [RED, GREEN, GREEN, RED]],
  ['clamp-to-edge', [RED, GREEN, GREEN, GREEN]],
])('wrapU %s', async (wrapU, expected) => {
  const image = await draw(poster({ image: QUARTERS, wrapU }, { uvs: [0, 1, 2, 1, 2, 0, 0, 0] }).view);
  expect([8, 24, 40, 56].map((x) => pixelAt(image, x, 16))).toEqual(expected);
});

test('mipmaps average light: a distant checkerboard is code 188, not 128', async () => {
  const texels = Array.from({ length: 64 * 64 }, (_, i) => ((i + (i >> 6)) & 1 ? WHITE : BLACK));
  const options = { image: imageOf(64, texels), minFilter: 'nearest' };
  expectPixel(await draw(poster(options).view, 5), 1, 2, [188, 188, 188, 255]);
  const unfiltered = await draw(poster({ ...options, mipmapFilter: 'none' }).view, 5);
  expect([BLACK, WHITE]).toContainEqual(pixelAt(unfiltered, 1, 2));
});

test('an emissive texture scales the emissive colour', async () => {
  const { scene, view, add } = stage(1);
  const texture = scene.textures.create({ image: QUARTERS, magFilter: 'nearest' });
  add(square(), { baseColor: [0, 0, 0], emissive: [1, 0.5, 0], emissiveTexture: { texture } });
  const image = await draw(view);
  expectPixel(image, 48, 16, [0, 188, 0, 255]);
  expectPixel(image, 16, 48, BLACK);
});

test('a replaced texture shows, and its old image is freed', async () => {
  const { scene, view, texture } = poster({ image: imageOf(4, Array(16).fill(RED)) });
  await draw(view);
  const before = gpu.renderer.stats.gpuBytes;
  scene.textures.set(texture, { image: imageOf(1, [GREEN]) });
  expectPixel(await draw(view), 32, 32, GREEN);
  expect(before - gpu.renderer.stats.gpuBytes).toBe((16 + 4 + 1 - 1) * 4);
});

test('a file larger than the device allows is shrunk; such pixels are refused', async () => {
  const wide = imageOf(9000, Array(9000).fill(GREEN));
  expectPixel(await draw(poster({ image: await encoded(fileOf(wide).png()) }).view), 32, 32, GREEN);
  await expect(draw(poster({ name: 'Wide', image: wide }).view)).rejects.toThrow(/LIMIT_EXCEEDED.*"Wide".*9000/);
});

test('`render` does not wait for a file, and counts it as pending', async () => {
  const { view } = poster({ image: await encoded(fileOf(QUARTERS).png()) });
  const target = gpu.renderer.device.createTexture({ size: [8, 8], format: 'rgba8unorm', usage: 0x10 });
  expect(gpu.renderer.render(view, { target })).toMatchObject({ drawCount: 1, texturesPending: 1 });
  expect(quarters(await draw(view))[0]).toEqual(RED);
  expect(gpu.renderer.stats.texturesPending).toBe(0);
});

test.each([
  ['cut short', async () => (await fileOf(QUARTERS).png().toBuffer()).subarray(0, 40)],
  ['an SVG', async () => Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>')],
])('a file that is %s fails an image by name, and is reported once by `render`', async (_, bytesOf) => {
  onError.mockClear();
  const { view } = poster({ name: 'Label', image: { bytes: await bytesOf(), mimeType: 'image/png' } });
  await expect(draw(view)).rejects.toThrow(/^INVALID_FILE: .*"Label"/);
  const target = gpu.renderer.device.createTexture({ size: [8, 8], format: 'rgba8unorm', usage: 0x10 });
  for (let frame = 0; frame < 3; frame++) expect(gpu.renderer.render(view, { target }).drawCount).toBe(1);
  await gpu.renderer.device.queue.onSubmittedWorkDone();
  expect(onError.mock.calls.map(([error]) => error.code)).toEqual(['INVALID_FILE']);
});
