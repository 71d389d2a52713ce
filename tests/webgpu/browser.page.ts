// Runs in Chromium, for browser.test.ts.
import { Scene } from 'helio-scene';
import { planeGeometry } from 'helio-scene/shapes';
import { createRenderer } from 'helio-scene/webgpu';
import { buildCityCorner, viewCityCorner } from '../../examples/city-corner.ts';
import { DUSK } from '../../examples/dusk.ts';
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

function islandOnPage(style = '') {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  canvas.style.cssText = style;
  const scene = buildIsland();
  return { canvas, scene, view: viewIsland(scene) };
}

/** The canvas's size in pixels and on the page after each of three frames; its width changes before the last. */
export async function followSize(pixelRatio, style: string) {
  const { canvas, view } = islandOnPage(style);
  const renderer = await createRenderer({ canvas, pixelRatio });
  return [0, 1, 2].map((frame) => {
    if (frame === 2) canvas.style.width = '60px';
    const due = renderer.needsRender(view);
    renderer.render(view);
    return [due, canvas.width, canvas.height, canvas.clientWidth];
  });
}

/** Draws two viewports once more after `event`, and never again. */
export async function drawOnceAfter(event: 'a new material' | 'a lost device') {
  const { canvas, scene, view } = islandOnPage();
  Object.assign(canvas, { width: 128, height: 64 });
  const views = [view, viewIsland(scene)];
  const renderer = await createRenderer({ canvas });
  const draw = () => {
    for (const [i, each] of views.entries())
      renderer.render(each, { viewport: { x: i * 64, y: 0, width: 64, height: 64 } });
  };
  draw();
  await new Promise(requestAnimationFrame);
  const code = 'fn shade(surface: ptr<function, Surface>) { surface.baseColor = vec4f(0, 0, 1, 1); }';
  if (event === 'a new material') {
    scene.materials.update(scene.materials.handles()[0], { shader: { code } });
  } else {
    renderer.device.destroy();
    await renderer.device.lost;
    scene.setColor(scene.find('root/island'), [0, 0, 1]);
  }
  draw();
  return renderer.stats.drawCount;
}

export function drawInWorker() {
  const canvas = Object.assign(islandOnPage().canvas, { width: 128, height: 128 }).transferControlToOffscreen();
  const worker = new Worker(new URL('./browser.worker.ts', import.meta.url), { type: 'module' });
  worker.postMessage(canvas, [canvas]);
  return new Promise((resolve) => worker.addEventListener('message', ({ data }) => resolve(data)));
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

export async function drawCityCorner(size) {
  const renderer = await createRenderer(DUSK);
  const image = plain(await renderer.renderToImage(viewCityCorner(buildCityCorner()), size));
  renderer.dispose();
  return image;
}

/** The same sky twice, the second time filtered in memory that has held NaNs. */
export async function drawSkiesInUsedMemory() {
  const renderer = await createRenderer({ antialias: false });
  const view = new Scene().createView();
  const draw = async () =>
    plain(await renderer.renderToImage(view, { ...DUSK, environment: { ...DUSK.environment }, width: 8, height: 8 }));
  const first = await draw();
  const { device } = renderer;
  const size = [64, 64];
  const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING;
  const textures = Array.from({ length: 256 }, () => device.createTexture({ size, format: 'rgba16float', usage }));
  const nans = new Uint8Array(64 * 64 * 8).fill(255);
  for (const texture of textures) device.queue.writeTexture({ texture }, nans, { bytesPerRow: 64 * 8 }, size);
  // Some stay, so that their blocks of memory are not given back.
  for (const [i, texture] of textures.entries()) if (i % 64 > 0) texture.destroy();
  await device.queue.onSubmittedWorkDone();
  return [first, await draw()];
}
