import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { openBrowser } from '../support/browser.ts';
import { BLUE, expectPixel, findPixels, GREEN, pixelAt, RED, readPng } from '../support/gpu-pixels.ts';

let browser: Awaited<ReturnType<typeof openBrowser>>;
let tab: Awaited<ReturnType<typeof browser.openPage>>;
const inPage = (name: string, ...args: unknown[]) => tab.call('tests/webgpu/browser.page.ts', name, ...args);

const screenshot = async () => readPng(await tab.page.locator('canvas').screenshot());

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
  const image = await screenshot();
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

test.each([
  ['device', 'width: 100px; height: 50px', [150, 75, 100], [90, 75, 60]],
  // With no style, a canvas is 300 × 150 and keeps that shape.
  [2, '', [600, 300, 300], [120, 60, 60]],
])('a canvas follows its size on the page at a pixel ratio of %s', async (ratio, style, first, resized) => {
  await tab.page.evaluate('devicePixelRatio = 1.5');
  expect(await inPage('followSize', ratio, style)).toEqual([
    [true, ...first],
    [false, ...first],
    [true, ...resized],
  ]);
});

test.each(['a new material', 'a lost device'])('a frame that had to wait for %s completes by itself', async (event) => {
  expect(await inPage('drawOnceAfter', event)).toBe(0);
  const centres = async () => {
    const image = await screenshot();
    return [32, 96].map((x) => pixelAt(image, x, 32));
  };
  await expect.poll(centres, { timeout: 30_000 }).toEqual([BLUE, BLUE]);
});

test("a worker draws on the page's canvas, and picks", async () => {
  expect(await inPage('drawInWorker')).toBe('root/island');
  const pixels = async () => {
    const image = await screenshot();
    return [pixelAt(image, 64, 64), pixelAt(image, 64, 96)];
  };
  await expect.poll(pixels, { timeout: 30_000 }).toEqual([RED, GREEN]);
});

test('the garage page names the part that is clicked', async () => {
  await tab.page.setViewportSize({ width: 160, height: 90 });
  await tab.page.goto(new URL('/examples/garage.html', tab.page.url()).href);
  const clicked = async () => {
    await tab.page.mouse.click(80, 55);
    return tab.page.title();
  };
  await expect.poll(clicked, { timeout: 100_000, interval: 1000 }).toBe('Garage_Root/Car_Rig/Body');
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

// Its shadow maps leave other things than zeros in the memory from which the environment's blur then takes its own.
test("the city corner's glossy road and car have the colours of the README's picture", async () => {
  const size = { width: 128, height: 72 };
  const { pixels } = await inPage('drawCityCorner', size);
  const picture = sharp(`${import.meta.dirname}/../../docs/pictures/city-corner.png`);
  const expected = await picture.resize(size).ensureAlpha().raw().toBuffer();
  const mean = pixels.reduce((sum, value, i) => sum + Math.abs(value - expected[i]), 0) / pixels.length;
  expect(mean).toBeLessThan(8);
});

test('an environment is filtered the same, whatever its memory held before', async () => {
  const [first, second] = await inPage('drawSkiesInUsedMemory');
  expect(findPixels(first, (r, g, b) => Math.min(r, g, b) < 20)).toEqual([]);
  expect(second).toEqual(first);
});
