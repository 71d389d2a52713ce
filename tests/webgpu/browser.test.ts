import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { openBrowser } from '../support/browser.ts';
import { expectPixel, findPixels, GREEN, pixelAt, RED, readPng } from '../support/gpu-pixels.ts';

let browser: Awaited<ReturnType<typeof openBrowser>>;
let tab: Awaited<ReturnType<typeof browser.openPage>>;
const inPage = (name: string, ...args: unknown[]) => tab.call('tests/webgpu/browser.page.ts', name, ...args);

beforeAll(async () => {
  browser = await openBrowser();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  tab = await browser.openPage();
});
afterEach(async () => {
  await tab.page.close();
  expect(tab.problems).toEqual([]);
});

test('the island is 1108 pixels, from one instanced draw', async () => {
  const { image, instancesPerDraw, shaderMessages } = await inPage('drawIsland');
  expect(pixelAt(image, 64, 64)).toEqual(RED);
  expect([pixelAt(image, 64, 96), pixelAt(image, 80, 32), pixelAt(image, 16, 64)]).toEqual([GREEN, GREEN, GREEN]);
  expectPixel(image, 0, 0, [13, 13, 26, 255]);
  expect(findPixels(image, (r, g) => r > 20 || g > 20)).toHaveLength(1108);
  expect(instancesPerDraw).toEqual([4]);
  expect(shaderMessages.length).toBeGreaterThan(0);
  expect(shaderMessages.flat()).toEqual([]);
});

test.each([true, false])('a canvas shows sRGB on the screen, with antialias %s', async (antialias) => {
  await inPage('drawIslandOnCanvas', antialias);
  const image = await readPng(await tab.page.locator('canvas').screenshot());
  expectPixel(image, 64, 64, [137, 0, 188, 255]);
  expectPixel(image, 64, 96, GREEN);
  expectPixel(image, 4, 4, [188, 137, 0, 255]);
});

test.each([
  ['absent', 1],
  ['given', 0],
  ['closed', 1],
])('a PNG keeps its codes and straight alpha, with its bitmap %s', async (bitmap, pending) => {
  const texels = Uint8Array.of(128, 64, 32, 255, 200, 100, 50, 3, ...RED, ...GREEN);
  const file = sharp(texels, { raw: { width: 2, height: 2, channels: 4 } }).png();
  const { image, texturesPending } = await inPage('drawTexture', [...(await file.toBuffer())], bitmap);
  expect(texturesPending).toBe(pending);
  expectPixel(image, 1, 1, [128, 64, 32, 255]);
  expectPixel(image, 6, 1, [200, 100, 50, 255]);
  expectPixel(image, 1, 6, RED);
});

test('says when the browser has no WebGPU, or the canvas is taken', async () => {
  expect(await inPage('createOnTakenCanvas')).toMatch(/^UNSUPPORTED: .*another kind/);
  expect(await inPage('createWithoutWebGpu')).toMatch(/^UNSUPPORTED: .*this browser has none/);
});

test('the example page drives its car, and uploads little for it', async () => {
  const { page, problems } = await browser.openPage('examples/');
  await page.setViewportSize({ width: 320, height: 180 });
  // The rig, its body, four wheels and two headlights.
  await page.getByText(/^8 nodes moved, \d+ draws, \d{1,3} bytes uploaded$/).waitFor({ timeout: 100_000 });
  await page.close();
  expect(problems).toEqual([]);
});
