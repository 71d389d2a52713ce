// Runs in Chromium, for browser.test.ts.
import { planeGeometry, Scene } from 'helio-scene';
import { createRenderer } from 'helio-scene/webgpu';
import { buildIsland, ISLAND_SEA, viewIsland } from '../../examples/island.ts';

const plain = ({ width, pixels }) => ({ width, pixels: Array.from(pixels) });

/** Records what a method of a WebGPU interface is called with and returns. */
function spy(type, name) {
  const calls = [];
  const method = type.prototype[name];
  type.prototype[name] = function (...args) {
    calls.push({ args, result: method.apply(this, args) });
    return calls.at(-1).result;
  };
  return calls;
}

export async function drawIsland() {
  const draws = ['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect'].map((name) =>
    spy(GPURenderPassEncoder, name),
  );
  const modules = spy(GPUDevice, 'createShaderModule');
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const target = device.createTexture({ size: [128, 128], format: 'rgba8unorm', usage });

  const renderer = await createRenderer({ device, antialias: false, clearColor: ISLAND_SEA });
  renderer.render(viewIsland(buildIsland()), { target });

  const buffer = device.createBuffer({ size: 512 * 128, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture: target }, { buffer, bytesPerRow: 512 }, [128, 128]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const infos = await Promise.all(modules.map(({ result }) => result.getCompilationInfo()));
  return {
    image: plain({ width: 128, pixels: new Uint8Array(buffer.getMappedRange()) }),
    instancesPerDraw: draws.flat().map(({ args }) => args[1]),
    shaderMessages: infos.map((info) => info.messages.map(({ message }) => message)),
  };
}

/** Draws at a size of 0 on the way, as a page does before its layout is known or while it is hidden. */
export async function drawIslandOnCanvas(antialias: boolean) {
  const canvas = document.body.appendChild(Object.assign(document.createElement('canvas'), { width: 0 }));
  const renderer = await createRenderer({ canvas, antialias, clearColor: [0.5, 0.25, 0] });
  const scene = buildIsland();
  scene.setColor(scene.find('root/island'), [0.25, 0, 0.5]);
  const view = viewIsland(scene);
  for (const size of [0, 32, 0, 128]) {
    canvas.width = canvas.height = size;
    renderer.render(view);
  }
  await renderer.device.queue.onSubmittedWorkDone();
}

export async function drawTexture(file: number[], bitmapState: 'absent' | 'given' | 'closed') {
  const bytes = Uint8Array.from(file);
  const decode = () => createImageBitmap(new Blob([bytes]), { premultiplyAlpha: 'none' });
  const bitmap = bitmapState === 'absent' ? undefined : await decode();
  if (bitmapState === 'closed') bitmap.close();
  const scene = new Scene();
  const texture = scene.textures.create({ image: { bytes, mimeType: 'image/png', bitmap }, magFilter: 'nearest' });
  const material = scene.materials.create({ unlit: true, baseColorTexture: { texture } });
  const geometry = scene.geometries.create(planeGeometry());
  scene.createNode({ mesh: scene.meshes.create({ primitives: [{ geometry, material }] }) });
  const view = scene.createView();
  const down = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];
  view.setCamera({ projection: 'orthographic', position: [0, 1, 0], quaternion: down, height: 1 });

  const renderer = await createRenderer({ canvas: new OffscreenCanvas(8, 8) });
  const { texturesPending } = renderer.render(view);
  return { texturesPending, image: plain(await renderer.renderToImage(view, { width: 8, height: 8 })) };
}

const refusalOf = (options) => createRenderer(options).then(String, (error) => error.message);

export function createWithoutWebGpu() {
  Object.defineProperty(navigator, 'gpu', { value: undefined });
  return refusalOf({});
}

export function createOnTakenCanvas() {
  const canvas = document.createElement('canvas');
  canvas.getContext('2d');
  return refusalOf({ canvas });
}
