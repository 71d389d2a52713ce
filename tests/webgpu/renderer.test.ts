import { HelioError } from 'helio-scene';
import { createRenderer } from 'helio-scene/webgpu';
import { expect, test } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { expectPixel, findPixels, GREEN, RED } from '../support/gpu-pixels.ts';

const gpu = useRenderer({});
const SIZE = { width: 64, height: 64 };
const [COPY_SRC, RENDER_ATTACHMENT] = [0x1, 0x10];

function halfRed() {
  const built = stage();
  return { ...built, node: built.add(square(), flat([0.5, 0, 0])) };
}

async function centreBytes(texture: GPUTexture, count: number) {
  const { device } = gpu.renderer;
  const buffer = device.createBuffer({ size: 256, usage: 0x1 | 0x8 });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture, origin: [4, 4] }, { buffer }, [1, 1]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(0x1);
  return Array.from(new Uint8Array(buffer.getMappedRange(), 0, count));
}

test.each([
  ['rgba8unorm', undefined, [128, 0, 0, 255]],
  ['rgba8unorm-srgb', undefined, [188, 0, 0, 255]],
  ['bgra8unorm', 'bgra8unorm-srgb', [0, 0, 188, 255]],
  // Half floats: 0.5 is 0x3800, and 1 is 0x3c00.
  ['rgba16float', undefined, [0, 0x38, 0, 0, 0, 0, 0, 0x3c]],
])("draws into a caller's %s texture, seen as %s", async (stored, format, expected) => {
  const usage = COPY_SRC | RENDER_ATTACHMENT;
  const viewFormats = format ? [format] : [];
  const target = gpu.renderer.device.createTexture({
    size: [8, 8],
    mipLevelCount: 2,
    format: stored,
    viewFormats,
    usage,
  });
  expect(gpu.renderer.render(halfRed().view, { target, format })).toBe(gpu.renderer.stats);
  expectPixel({ width: 1, pixels: (await centreBytes(target, 8)).slice(0, 4) }, 0, 0, expected.slice(0, 4));
  expect((await centreBytes(target, expected.length)).slice(4)).toEqual(expected.slice(4));
  expect(gpu.renderer.stats).toMatchObject({ drawCount: 1, instanceCount: 1, triangleCount: 2 });
});

test('antialiases by default: a pixel that an edge halves gets half the light', async () => {
  const { view, add } = stage(32);
  add(square(10.5), flat([1, 1, 1]));
  expectPixel(await gpu.renderer.renderToImage(view, { ...SIZE, colorSpace: 'linear' }), 42, 32, [128, 128, 128, 255]);
});

test('images asked for together each show the scene as it was at the call', async () => {
  const { scene, view, node } = halfRed();
  scene.setColor(node, [2, 0, 0, 1]);
  const first = gpu.renderer.renderToImage(view, SIZE);
  scene.setVisible(node, false);
  const second = gpu.renderer.renderToImage(view, { width: 33, height: 7 });
  expectPixel(await first, 32, 32, RED);
  expect(findPixels(await second)).toEqual([]);
});

test('refuses bad arguments, and draws as before afterwards', async () => {
  const { renderer } = gpu;
  const { view, add } = stage();
  add(square(), flat([0, 1, 0]));
  const texture = (more) =>
    renderer.device.createTexture({ size: [8, 8], format: 'rgba8unorm', usage: RENDER_ATTACHMENT, ...more });
  const refusals = [
    [/INVALID_ARGUMENT: .*no canvas/, () => renderer.render(view)],
    [/INVALID_ARGUMENT: view/, () => renderer.render(stage().scene, { target: texture() })],
    [/INVALID_ARGUMENT: options/, () => renderer.render(view, null)],
    [/INVALID_ARGUMENT: target must be a GPUTexture/, () => renderer.render(view, { target: texture().createView() })],
    [/RENDER_ATTACHMENT/, () => renderer.render(view, { target: texture({ usage: COPY_SRC }) })],
    [/target.format/, () => renderer.render(view, { target: texture({ format: 'r32uint' }) })],
    [/target.sampleCount/, () => renderer.render(view, { target: texture({ sampleCount: 4 }) })],
    [/INVALID_ARGUMENT: format/, () => renderer.render(view, { target: texture(), format: 'bgra8unorm' })],
    [/INVALID_ARGUMENT: width/, () => renderer.renderToImage(view, { width: 0, height: 8 })],
    [/INVALID_ARGUMENT: height/, () => renderer.renderToImage(view, { width: 8, height: Number.NaN })],
    [/LIMIT_EXCEEDED: .*8192/, () => renderer.renderToImage(view, { width: 8193, height: 8 })],
    [/INVALID_ARGUMENT: colorSpace/, () => renderer.renderToImage(view, { ...SIZE, colorSpace: 'p3' })],
    [/INVALID_ARGUMENT: clearColor/, () => renderer.renderToImage(view, { ...SIZE, clearColor: 'red' })],
    [/INVALID_ARGUMENT: antialias/, () => createRenderer({ antialias: 4 })],
    [/INVALID_ARGUMENT: device/, () => createRenderer({ device: {} })],
    [/INVALID_ARGUMENT: canvas/, () => createRenderer({ canvas: null })],
  ];
  for (const [message, call] of refusals) {
    const error = await (async () => call())().catch((thrown) => thrown);
    expect(error, String(message)).toBeInstanceOf(HelioError);
    expect(error.message).toMatch(message);
  }
  expectPixel(await renderer.renderToImage(view, SIZE), 32, 32, GREEN);
});

test('a disposed view, scene or renderer is refused, even in mid-flight', async () => {
  const disposed = { code: 'DISPOSED' };
  for (const what of ['view', 'scene']) {
    const built = halfRed();
    await gpu.renderer.renderToImage(built.view, SIZE);
    built[what].dispose();
    await expect(gpu.renderer.renderToImage(built.view, SIZE)).rejects.toMatchObject(disposed);
  }
  const { view } = halfRed();
  const renderer = await createRenderer();
  const inFlight = renderer.renderToImage(view, SIZE);
  renderer.dispose();
  renderer.dispose();
  await expect(inFlight).rejects.toMatchObject(disposed);
  await expect(renderer.renderToImage(view, SIZE)).rejects.toMatchObject(disposed);
});
