// How frames fit into a program: viewports, depth, frames that need not be drawn, and frames that do not wait.
import { editGeometry } from 'helio-scene/edit';
import { getDraws } from 'helio-scene/queries';
import { createRenderer } from 'helio-scene/webgpu';
import { describe, expect, test, vi } from 'vitest';
import { createTarget, flat, readTarget, square, stage, useRenderer } from '../support/gpu.ts';
import { DOWN, yard } from '../support/gpu-light.ts';
import { BLACK, BLUE, boxAround, expectPixel, findPixels, GREEN, pixelAt, RED } from '../support/gpu-pixels.ts';

const gpu = useRenderer({});
const targetOf = (...shape) => createTarget(gpu.renderer.device, ...shape);
const read = (target) => readTarget(gpu.renderer.device, target);

describe('viewports', () => {
  test('views of two scenes share a target, each at the aspect of its own rectangle', async () => {
    const target = targetOf(48, 16);
    const [left, right] = [stage(), stage()];
    left.add(square(), flat([1, 0, 0]));
    right.add(square(), flat([0, 1, 0]));
    gpu.renderer.render(left.view, { target, viewport: { x: 0, y: 0, width: 32, height: 16 }, clearColor: [0, 0, 1] });
    gpu.renderer.render(right.view, { target, viewport: { x: 36, y: 4, width: 8, height: 8 } });
    const image = await read(target);
    const boxOf = (channel) => boxAround(findPixels(image, (...color) => color[channel] > 0));
    expect([0, 1, 2].map(boxOf)).toEqual([
      [12, 4, 20, 12],
      [38, 6, 42, 10],
      [0, 0, 32, 16],
    ]);
    expect([pixelAt(image, 36, 4), pixelAt(image, 35, 4)]).toEqual([BLACK, [0, 0, 0, 0]]);
  });

  test('one with a clear background lies over what is there, and may reach past the edge', async () => {
    const target = targetOf(16);
    const { view, add } = stage();
    add(square(), flat([1, 0, 0]));
    gpu.renderer.render(stage().view, { target, clearColor: [0, 0, 1] });
    for (const x of [8, 99]) {
      gpu.renderer.render(view, { target, viewport: { x, y: 8, width: 16, height: 16 }, clearColor: [0, 0, 0, 0] });
    }
    const image = await read(target);
    expect([pixelAt(image, 11, 11), pixelAt(image, 12, 12), pixelAt(image, 15, 15)]).toEqual([BLUE, RED, RED]);
  });
});

describe("a caller's post-processing", () => {
  test.each([
    { antialias: true, culling: 'cpu' },
    { antialias: false, culling: 'gpu' },
  ])('gets unclipped colour, and depth as near over distance, with %j', async (options) => {
    const { device } = gpu.renderer;
    const renderer = await createRenderer({ device, toneMapping: 'none', environmentIntensity: 0, ...options });
    const { view, add } = stage();
    view.setCamera({ position: [0, 0, 4], fovY: Math.PI / 2, near: 0.5, far: Infinity });
    add(square(2), { baseColor: [0, 0, 0], emissive: [1, 0, 0], emissiveStrength: 8 });
    const [target, depthTarget, output] = [
      targetOf(16, 16, 'rgba16float'),
      targetOf(16, 16, 'depth32float'),
      targetOf(16),
    ];
    renderer.render(view, { target, depthTarget });

    const code = `@group(0) @binding(0) var color: texture_2d<f32>; @group(0) @binding(1) var depth: texture_depth_2d;
      @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
      }
      @fragment fn post(@builtin(position) at: vec4f) -> @location(0) vec4f {
        return vec4f(textureLoad(color, vec2u(at.xy), 0).r / 10, textureLoad(depth, vec2u(at.xy), 0), 0, 1);
      }`;
    const module = device.createShaderModule({ code });
    const pipeline = device.createRenderPipeline({
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format: 'rgba8unorm' }] },
    });
    const entries = [target, depthTarget].map((texture, binding) => ({ binding, resource: texture.createView() }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: output.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.draw(3);
    pass.end();
    device.queue.submit([encoder.finish()]);
    const image = await read(output);
    expectPixel(image, 8, 8, [204, 32, 0, 255]);
    expectPixel(image, 1, 1, BLACK);
    renderer.dispose();
  });

  test('is refused a depth target of another size or format', () => {
    const render = (depthTarget) => () => gpu.renderer.render(stage().view, { target: targetOf(8), depthTarget });
    expect(render(targetOf(9, 8, 'depth32float'))).toThrow(/depthTarget's size must be 8 × 8/);
    expect(render(targetOf(8, 8, 'depth24plus'))).toThrow(/depthTarget.format/);
  });
});

test.each(['cpu', 'gpu'])('`needsRender` is true after each change to the picture, and else false (%s)', (culling) => {
  const { renderer } = gpu;
  const { scene, view, add } = yard();
  const texture = scene.textures.create({ image: { width: 1, height: 1, pixels: Uint8Array.from(RED) } });
  const node = add(square(), { baseColorTexture: { texture } });
  const [{ geometry, material }] = scene.meshes.get(scene.getMesh(node)).primitives;
  const sun = scene.createNode({ quaternion: DOWN, light: { type: 'directional', castShadow: true } });
  const options = { target: targetOf(8), culling, shadowMapSize: 128 };
  const changes = [
    () => {},
    () => scene.setPosition(node, [1, 0, 0]),
    () => scene.setColor(node, [1, 0, 0]),
    () => scene.setHighlight(node, [1, 0, 0, 1]),
    () => scene.lights.update(sun, { intensity: 2 }),
    () => scene.materials.update(material, { roughness: 0.5 }),
    () => scene.textures.update(texture, { wrapU: 'clamp-to-edge' }),
    () => editGeometry(scene, geometry, ({ uvs }) => uvs.fill(0)),
    () => scene.probes.set(node, { resolution: 32 }),
    () => renderer.recaptureProbes(view),
    () => scene.probes.destroy(node),
    () => scene.setVisible(node, false),
    () => view.setCamera({ position: [0, 5, 0], quaternion: DOWN }),
    () => view.setOptions({ layers: 3 }),
    () => Object.assign(options, { exposure: 2 }),
    () => Object.assign(options, { viewport: { x: 1, y: 0, width: 8, height: 8 } }),
    () => Object.assign(options, { target: targetOf(8) }),
  ];
  for (const change of changes) {
    change();
    expect(renderer.needsRender(view, options), String(change)).toBe(true);
    renderer.render(view, options);
    scene.update(0.1);
    view.cull();
    expect(renderer.needsRender(view, options), String(change)).toBe(false);
  }
  expect(renderer.render(view, options)).toMatchObject({ bytesUploaded: 0, shadowMapsDrawn: 0 });
});

describe('in the background', () => {
  async function live() {
    const { device } = gpu.renderer;
    const renderer = await createRenderer({ device, antialias: false });
    const options = { target: targetOf(16), compileInBackground: true };
    const built = stage();
    built.add(square(0.5), flat([1, 0, 0]), { position: [-1, 0, 0] });
    await renderer.prepare(built.view, options);
    const frame = async () => {
      renderer.render(built.view, options);
      const { pipelinesPending } = renderer.stats;
      const image = await read(options.target);
      return [pipelinesPending, pixelAt(image, 4, 8), pixelAt(image, 12, 8)];
    };
    expect(await frame()).toEqual([0, RED, BLACK]);
    return { ...built, renderer, options, frame };
  }

  test('a new kind of material is left out until its pipeline is ready, and the rest is drawn', async () => {
    const { renderer, view, add, options, frame } = await live();
    const stalls = vi.spyOn(renderer.device, 'createRenderPipeline');
    const glass = add(square(0.5), flat([0, 1, 0], { alphaMode: 'blend' }), { position: [1, 0, 0] });
    const drawn = frame();
    expect(await renderer.explain(view, glass)).toMatchObject({ drawn: false, reason: 'pipeline-pending' });
    expect(await drawn).toEqual([1, RED, BLACK]);
    expect(renderer.needsRender(view, options)).toBe(true);
    await renderer.prepare(view, options);
    expect(await frame()).toEqual([0, RED, GREEN]);
    expect(stalls).not.toHaveBeenCalled();
    stalls.mockRestore();
    renderer.dispose();
  });

  test('a material that only adds detail is drawn meanwhile with a pipeline that there is', async () => {
    const { renderer, scene, view, add, options, frame } = await live();
    const texture = scene.textures.create({ image: { width: 1, height: 1, pixels: Uint8Array.from(GREEN) } });
    add(square(0.5), flat([0, 1, 1], { baseColorTexture: { texture } }), { position: [1, 0, 0] });
    expect(await frame()).toEqual([1, RED, [0, 255, 255, 255]]);
    await renderer.prepare(view, options);
    expect(await frame()).toEqual([0, RED, GREEN]);
    renderer.dispose();
  });

  test("the GPU's cull is compiled before a scene needs it", async () => {
    const { device } = gpu.renderer;
    const [ahead, stalls] = ['createComputePipelineAsync', 'createComputePipeline'].map((name) =>
      vi.spyOn(device, name),
    );
    const { renderer, options, frame } = await live();
    await Promise.all(ahead.mock.results.map(({ value }) => value));
    stalls.mockClear();
    options.culling = 'gpu';
    expect(await frame()).toEqual([0, RED, BLACK]);
    expect(stalls).not.toHaveBeenCalled();
    vi.restoreAllMocks();
    renderer.dispose();
  });
});

test("a capture of a frame reads as the view's queue does", async () => {
  const { device } = gpu.renderer;
  const { scene, view, add } = stage();
  add(square(), { name: 'Glass', alphaMode: 'blend' }, { position: [0, 0, 1] });
  add(square(), { name: 'Leaf', alphaMode: 'mask' }, { scale: [-1, 1, 1] });
  add(square(), { name: 'Brick' }, { position: [0, 0, -1] });
  const lamp = scene.createNode({ position: [0, 0, 5], light: { type: 'spot', castShadow: true } });
  const capture = [];
  const encoders = Object.getPrototypeOf(device.createCommandEncoder());
  const { beginRenderPass } = encoders;
  vi.spyOn(encoders, 'beginRenderPass').mockImplementation(function (descriptor) {
    const pass = beginRenderPass.call(this, descriptor);
    capture.push(descriptor.label);
    for (const [name, indent] of [
      ['pushDebugGroup', '  '],
      ['insertDebugMarker', '    '],
    ]) {
      const method = pass[name].bind(pass);
      pass[name] = (label) => capture.push(indent + label) && method(label);
    }
    return pass;
  });
  const made = ['createBuffer', 'createTexture'].map((name) => vi.spyOn(device, name));
  await gpu.renderer.renderToImage(view, { width: 8, height: 8 });
  const labels = made.flatMap((spy) => spy.mock.calls.map(([{ label }]) => label));
  vi.restoreAllMocks();

  const solid = ['    opaque triangles, material "Brick"', '    masked triangles, material "Leaf", mirrored'];
  expect(capture).toEqual([
    `shadow of light ${lamp}`,
    ...solid,
    'colour',
    '  opaque and masked',
    ...solid,
    '  blended',
    '    blended triangles, material "Glass"',
  ]);
  expect(getDraws(view).map(({ material }) => scene.materials.get(material).name)).toEqual(['Brick', 'Leaf', 'Glass']);
  expect(labels).toContain('material "Brick"');
  expect(labels.filter((label) => !label)).toEqual([]);
});
