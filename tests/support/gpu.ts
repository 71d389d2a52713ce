import { Scene } from 'helio-scene';
import { createRenderer, type Renderer, type RendererOptions } from 'helio-scene/webgpu';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { requestAdapter } from '../../src/webgpu/device/request-device.ts';

/**
 * A renderer for the tests of one file, on a device with default limits and no optional feature.
 * Any WebGPU error fails the test.
 */
export function useRenderer(options: RendererOptions = { antialias: false }) {
  const gpu = { renderer: null as Renderer };
  const errors: string[] = [];
  beforeAll(async () => {
    const device = await (await requestAdapter()).requestDevice();
    gpu.renderer = await createRenderer({ device, ...options });
    gpu.renderer.device.addEventListener('uncapturederror', (event) => errors.push(event.error.message));
  });
  afterEach(async () => {
    await gpu.renderer.device.queue.onSubmittedWorkDone();
    expect(errors.splice(0)).toEqual([]);
  });
  afterAll(() => {
    gpu.renderer.dispose();
    gpu.renderer.device.destroy();
  });
  return gpu;
}

/** A scene seen orthographically from +Z, with x and y from −`reach` to `reach` in the picture. */
export function stage(reach = 2) {
  const scene = new Scene();
  const view = scene.createView();
  view.setCamera({ projection: 'orthographic', position: [0, 0, 10], height: 2 * reach, near: 0, far: 100 });
  const meshOf = (geometry, material = {}) =>
    scene.meshes.create({
      primitives: [{ geometry: scene.geometries.create(geometry), material: scene.materials.create(material) }],
    });
  const add = (geometry, material = {}, node = {}) => scene.createNode({ mesh: meshOf(geometry, material), ...node });
  return { scene, view, meshOf, add };
}

/** Faces +Z, with the top of a texture at +Y. */
export function square(half = 1, [x, y, z] = [0, 0, 0]) {
  return {
    positions: [x - half, y - half, z, x + half, y - half, z, x + half, y + half, z, x - half, y + half, z],
    uvs: [0, 1, 1, 1, 1, 0, 0, 0],
    indices: [0, 1, 2, 0, 2, 3],
  };
}

export const flat = (baseColor, more = {}) => ({ baseColor, unlit: true, ...more });

/** A texture of the caller's that can be drawn into, sampled and read. */
export const createTarget = (device: GPUDevice, width: number, height = width, format = 'rgba8unorm') =>
  device.createTexture({ size: [width, height], format, usage: 0x1 | 0x4 | 0x10 });

/** The bytes of a target of 4 bytes a texel, up to 64 wide. */
export async function readTarget(device: GPUDevice, texture: GPUTexture) {
  const { width, height } = texture;
  const buffer = device.createBuffer({ size: 256 * height, usage: 0x1 | 0x8 });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 256 }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(0x1);
  return { width, height, pixels: new Uint8Array(buffer.getMappedRange()).filter((_, i) => i % 256 < width * 4) };
}
