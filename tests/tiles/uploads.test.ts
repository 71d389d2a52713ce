import { gridCells } from 'helio-scene/tiles';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { dataUri, fakePng, GltfBuilder } from '../support/gltf-builder.ts';
import { createTarget, readTarget, useRenderer } from '../support/gpu.ts';
import { GREEN, pixelAt } from '../support/gpu-pixels.ts';
import { world } from '../support/tiles.ts';

const gpu = useRenderer();
const bounds = { min: [-9, -9, -1], max: [9, 9, 1] };
const VERTICES = 30_000;

/** `parts` primitives of `VERTICES`, of which the first three fill the picture. */
function wallGlb(image, parts) {
  const file = new GltfBuilder();
  const index = file.add('textures', { source: file.add('images', { uri: dataUri(image, 'image/png') }) });
  const material = file.add('materials', {
    pbrMetallicRoughness: { baseColorTexture: { index } },
    extensions: { KHR_materials_unlit: {} },
  });
  const positions = new Float32Array(VERTICES * 3);
  positions.set([-9, -9, 0, 9, -9, 0, 0, 9, 0]);
  const attributes = () => ({
    POSITION: file.positions(positions),
    TEXCOORD_0: file.accessor(new Float32Array(VERTICES * 2), 'VEC2'),
  });
  return file.show(...Array.from({ length: parts }, () => ({ attributes: attributes(), material }))).glb();
}

test('a cell is uploaded a step a frame as it enters, and has its texture when it first shows', async () => {
  const { renderer } = gpu;
  const { view, streamer, until } = world({ frameBudgetMs: 0 });
  const target = createTarget(renderer.device, 4);
  view.setCamera({ position: [0, 0, 2] });
  renderer.render(view, { target });
  const png = await sharp({ create: { width: 8, height: 8, channels: 3, background: '#0f0' } })
    .png()
    .toBuffer();
  streamer.addCells({ bounds, content: () => wallGlb(png, 12) });

  const writes = vi.spyOn(renderer.device.queue, 'writeBuffer');
  const bytesByFrame = [];
  await until(() => {
    renderer.render(view, { target });
    bytesByFrame.push(writes.mock.calls.reduce((sum, call) => sum + (call[4] ?? 0) * 4, 0));
    writes.mockClear();
    return streamer.stats.cellsShown === 1;
  });
  writes.mockRestore();
  const part = VERTICES * 5 * 4;
  expect(bytesByFrame.filter((bytes) => bytes >= part)).toHaveLength(12);
  expect(Math.max(...bytesByFrame)).toBeLessThan(part * 1.1);
  expect(pixelAt(await readTarget(renderer.device, target), 2, 2)).toEqual(GREEN);
});

test('an image that cannot be decoded does not hold its cell back', async () => {
  const { view, streamer } = world();
  view.setCamera({ position: [0, 0, 2] });
  await gpu.renderer.renderToImage(view, { width: 4, height: 4 });
  streamer.addCells({ bounds, content: () => wallGlb(fakePng(), 1) });
  expect((await streamer.settle(view)).cellsShown).toBe(1);
});

test('after a visit to a crowded place, the scene and the GPU hold little more than before it', async () => {
  const { scene, mesh, view, streamer } = world({ keepForMs: 0, frameBudgetMs: 50 });
  const content = (x) => ({
    mesh,
    positions: Array.from({ length: x === 0 ? 10_000 : 100_000 }, (_, i) => [x * 1e3 + (i % 300), 0, i / 300]).flat(),
  });
  streamer.addCells(gridCells({ bounds: { min: [0, 0, 0], max: [9e3, 1, 1e3] }, size: 1e3, range: 100, content }));
  const bytesAt = async (x) => {
    view.setCamera({ position: [x, 9, 500], far: 1 });
    await streamer.settle(view);
    await gpu.renderer.renderToImage(view, { width: 4, height: 4, culling: 'cpu' });
    return [scene.byteLength, gpu.renderer.stats.gpuBytes];
  };
  const [before, crowded, after] = [await bytesAt(500), await bytesAt(5500), await bytesAt(500)];
  for (const i of [0, 1]) expect(after[i] - before[i]).toBeLessThan((crowded[i] - before[i]) / 8);
});
