import { expect, test } from 'vitest';
import { flat, stage, useRenderer } from '../support/gpu.ts';

const gpu = useRenderer();

test('2,000,000 instances draw on a device with default limits and no optional feature, on both paths', async () => {
  const { device, stats } = gpu.renderer;
  expect(device.limits).toMatchObject({ maxStorageBufferBindingSize: 2 ** 27, maxStorageBuffersPerShaderStage: 8 });
  expect([...device.features].filter((name) => name !== 'core-features-and-limits')).toEqual([]);

  // One point on each pixel, so that any instance which is lost or misplaced leaves a hole.
  const [width, height] = [2000, 1000];
  const { scene, view, meshOf } = stage(height / 2);
  const mesh = meshOf({ topology: 'points', positions: [0, 0, 0] }, flat([1, 1, 1]));
  let last = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      last = scene.createNode({ mesh, position: [x - width / 2 + 0.5, height / 2 - y - 0.5, 0] });
    }
  }
  const firstHole = async (options = {}) => {
    const { pixels } = await gpu.renderer.renderToImage(view, { width, height, ...options });
    return new Uint32Array(pixels.buffer).findIndex((pixel) => pixel !== 0xffffffff);
  };
  expect(await firstHole()).toBe(-1);
  expect(stats).toMatchObject({ instanceCount: 2_000_000, drawCount: 2 });

  view.setCamera({ projection: 'orthographic', position: [0.1, 0.1, 12], height });
  scene.setVisible(last, false);
  expect(await firstHole()).toBe(1_999_999);
  expect(stats.bytesUploaded).toBeLessThan(4096);

  expect(await firstHole({ culling: 'cpu' })).toBe(1_999_999);
  expect(stats).toMatchObject({ instanceCount: 1_999_999, drawCount: 1 });
  scene.dispose();
});
