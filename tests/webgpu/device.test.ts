// Lost devices, and devices of the caller's.
import { boxGeometry, Scene } from 'helio-scene';
import { createRenderer } from 'helio-scene/webgpu';
import { expect, test, vi } from 'vitest';
import { requestAdapter } from '../../src/webgpu/device/request-device.ts';
import { createTarget, readTarget } from '../support/gpu.ts';
import { panorama } from '../support/gpu-light.ts';
import { countDifferences } from '../support/gpu-town.ts';

const SIZE = { width: 48, height: 32 };
const LOOK = { environment: panorama(([x, y]) => [0.5, 0.5 + x / 2, 0.5 + y / 2], 16), sky: true, shadowMapSize: 256 };
const newDevice = async () => (await requestAdapter()).requestDevice();

/** Three cubes on a slab, with a texture, code of their own, shadows and a probe. */
function threeCubes() {
  const scene = new Scene();
  const texture = scene.textures.create({
    image: { width: 1, height: 2, pixels: Uint8Array.of(255, 0, 0, 255, 9, 9, 255, 255) },
  });
  const shader = { code: 'fn shade(surface: ptr<function, Surface>) { surface.roughness = surface.uv.x; }' };
  const material = scene.materials.create({ metallic: 0.5, baseColorTexture: { texture }, shader });
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boxGeometry()), material }] });
  const cubes = [-2, 0, 2].map((x) => scene.createNode({ mesh, position: [x, 0, 0], color: [1, 0.5 + x / 4, 1] }));
  scene.createNode({ mesh, position: [0, -1, 0], scale: [9, 1, 9] });
  const lamp = scene.createNode({ position: [1, 3, 1], light: { type: 'point', intensity: 20, castShadow: true } });
  scene.probes.set(lamp, { resolution: 32 });
  const view = scene.createView();
  view.setCamera({ position: [0, 3, 6], target: [0, 0, 0] });
  return { scene, view, cubes };
}

test.each(['cpu', 'gpu'])(
  'after a lost device and some edits, it draws as a new renderer does (%s)',
  async (culling) => {
    const { scene, view, cubes } = threeCubes();
    const [onDeviceRestored, onError] = [vi.fn(), vi.fn()];
    const renderer = await createRenderer({ ...LOOK, culling, onDeviceRestored, onError });
    const before = await renderer.renderToImage(view, SIZE);
    const { device: lost } = renderer;
    const { gpuBytes } = renderer.stats;
    lost.destroy();
    expect(countDifferences(await renderer.renderToImage(view, SIZE), before)).toBe(0);
    expect(renderer.stats.gpuBytes).toBe(gpuBytes);
    expect(onDeviceRestored).toHaveBeenCalledOnce();
    expect([onDeviceRestored.mock.calls[0][0] === renderer.device, lost === renderer.device]).toEqual([true, false]);

    renderer.device.destroy();
    await renderer.device.lost;
    scene.setPosition(cubes[0], [-2, 1, 0]);
    scene.setVisible(cubes[1], false);
    const after = await renderer.renderToImage(view, SIZE);
    const fresh = await createRenderer({ ...LOOK, culling });
    expect(countDifferences(after, await fresh.renderToImage(view, SIZE))).toBe(0);
    expect(countDifferences(after, before)).toBeGreaterThan(50);
    expect(onError).not.toHaveBeenCalled();
    for (const each of [renderer, fresh]) each.dispose();
    expect((await renderer.device.lost).reason).toBe('destroyed');
  },
);

test("a device of the caller's is not replaced when lost, but by `setDevice`, and outlives the renderer", async () => {
  const { view } = threeCubes();
  const [first, second] = [await newDevice(), await newDevice()];
  const onError = vi.fn();
  const renderer = await createRenderer({ ...LOOK, device: first, onError });
  const before = await renderer.renderToImage(view, SIZE);
  const oldTarget = createTarget(first, 8);
  first.destroy();
  await expect(renderer.renderToImage(view, SIZE)).rejects.toThrow(/^UNSUPPORTED: .*lost.*setDevice/);
  expect(renderer.render(view, { target: oldTarget })).toMatchObject({ drawCount: 0, gpuBytes: 0 });
  expect(onError).toHaveBeenCalledOnce();

  renderer.setDevice(second);
  expect(countDifferences(await renderer.renderToImage(view, SIZE), before)).toBe(0);
  const target = createTarget(second, 8);
  renderer.render(view, { target });
  renderer.dispose();
  expect((await readTarget(second, target)).pixels[3]).toBe(255);
  second.destroy();
});
