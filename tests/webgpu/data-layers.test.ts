import { dataLayersOf } from 'helio-scene/layers';
import { expect, test } from 'vitest';
import { createTarget, stage, useRenderer } from '../support/gpu.ts';
import { BLACK, BLUE, boxAround, expectPixel, findPixels, GREEN, RED, WHITE } from '../support/gpu-pixels.ts';

const gpu = useRenderer();
const SIZE = { width: 64, height: 64 };
const RGB = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** One unit is one pixel, and the origin is the corner of pixel (32, 32). */
function layerStage(options) {
  const { scene, view } = stage(32);
  const node = scene.createNode();
  const layers = dataLayersOf(scene);
  layers.set(node, options);
  const draw = (changes = undefined, more = {}) => {
    if (changes) layers.update(node, changes);
    return gpu.renderer.renderToImage(view, { ...SIZE, ...more });
  };
  return { scene, view, node, draw };
}

/** The pixels whose centre is within `radius` of a segment. */
function capsule([ax, ay], [bx, by], radius) {
  const all = Array.from({ length: 64 * 64 }, (_, i) => [i % 64, i >> 6]);
  return all.filter(([x, y]) => {
    const [px, py, dx, dy] = [x + 0.5 - ax, y + 0.5 - ay, bx - ax, by - ay];
    const along = Math.min(Math.max((px * dx + py * dy) / (dx * dx + dy * dy) || 0, 0), 1);
    return Math.hypot(px - along * dx, py - along * dy) <= radius;
  });
}

test('a point is a disc of its size in pixels, at any distance', async () => {
  const { view, draw } = layerStage({ type: 'points', positions: [0, 0, 0], size: 10 });
  expect(findPixels(await draw())).toEqual(capsule([32, 32], [32, 32], 5));
  for (const distance of [2, 5000]) {
    view.setCamera({ position: [0, 0, distance] });
    expect(findPixels(await draw())).toEqual(capsule([32, 32], [32, 32], 5));
  }
});

test('a point of one pixel always shows, and one beyond the edge shows its part', async () => {
  const { draw } = layerStage({ type: 'points', positions: [0.05, 0.05, 0], size: 1 });
  expect(findPixels(await draw())).toEqual([[32, 31]]);
  const positions = [...Array(256).fill([34, 0, 0]).flat(), ...Array(256).fill([-99, 0, 0]).flat()];
  expect(findPixels(await draw({ positions, size: 10 }))).toEqual(capsule([66, 32], [66, 32], 5));
});

test('a line keeps its width in perspective, has round ends, and may start behind the camera', async () => {
  const { view, draw } = layerStage({ type: 'lines', positions: [-1, 1, -2, 20, -10, -40], size: 7.1 });
  view.setCamera({ fovY: Math.PI / 2 });
  expect(findPixels(await draw())).toEqual(capsule([16, 16], [48, 40], 3.55));
  expect(findPixels(await draw({ positions: [0, -1, 5, 0, -1, -4], size: 4 }))).toEqual(
    capsule([32, 999], [32, 40], 2),
  );
});

test('voxels are cubes of their size', async () => {
  const { view, node, draw } = layerStage({ type: 'voxels', positions: [0, 0, 0, 8, 0, -4], size: 8 });
  expect(boxAround(findPixels(await draw()))).toEqual([28, 28, 44, 36]);
  expect(await gpu.renderer.pick(view, 40, 32)).toMatchObject({ node, instance: 1, point: [8.5, -0.5, 0] });
});

const ROW_OF_FOUR = { type: 'points', size: 6, positions: [-24, 0, 0, -8, 0, 0, 8, 0, 0, 24, 0, 0], palette: RGB };
const expectFour = (image, colors) => colors.map((color, i) => expectPixel(image, 8 + i * 16, 32, color));

test('colours come from values, classes, or the rows themselves', async () => {
  const { draw } = layerStage({ ...ROW_OF_FOUR, values: [10, 15, 20, 30], classes: [2, 1, 0, 4] });
  // Half of full light is 188 in sRGB.
  expectFour(await draw(), [RED, [188, 188, 0, 255], GREEN, BLUE]);
  expectFour(await draw({ range: [20, 10] }), [BLUE, GREEN, RED, RED]);
  expectFour(await draw({ colorBy: 'class' }), [BLUE, GREEN, RED, GREEN]);
  expectFour(await draw({ colorBy: 'none' }), [WHITE, WHITE, WHITE, WHITE]);
  const colors = [[10, 100, 200, 255], RED, GREEN, BLUE];
  expectFour(await draw({ colors: colors.flat() }), colors);
});

test.each(['cpu', 'gpu'])('filters by time, class and layer send no rows (%s)', async (culling) => {
  // Rows out of view follow the four, so that an upload could not go unseen.
  const padded = (column, filler) => [...column, ...Array(5000).fill(filler).flat()];
  const now = 1.7e12;
  const { scene, view, node, draw } = layerStage({
    ...ROW_OF_FOUR,
    positions: padded(ROW_OF_FOUR.positions, [0, 99, 0]),
    times: padded([now, now + 1, now + 2, now + 3], now),
    classes: padded([200, 7, 200, 39], 0),
  });
  await draw(undefined, { culling });
  for (const [filter, colors] of [
    [{ time: [now + 1, now + 2] }, [BLACK, WHITE, WHITE, BLACK]],
    [{ time: [now + 1.1, now + 1.9] }, [BLACK, BLACK, BLACK, BLACK]],
    [{ classes: [200, 39] }, [WHITE, BLACK, WHITE, WHITE]],
    [{ classes: [200], time: [now + 1, Infinity] }, [BLACK, BLACK, WHITE, BLACK]],
    [null, [WHITE, WHITE, WHITE, WHITE]],
  ]) {
    expectFour(await draw({ filter }, { culling }), colors);
    expect(gpu.renderer.stats.bytesUploaded).toBeLessThan(2000);
    expect((await gpu.renderer.pick(view, 40, 32))?.instance).toBe(colors[2] === WHITE ? 2 : undefined);
  }
  for (const layers of [2, 1]) {
    scene.meshRenderers.update(node, { layers });
    view.setOptions({ layers: 1 });
    expectPixel(await draw(undefined, { culling }), 8, 32, layers === 1 ? WHITE : BLACK);
    expect(gpu.renderer.stats.bytesUploaded).toBeLessThan(2000);
  }
});

test.each(['cpu', 'gpu'])(
  "draws the rows that a user's compute pass writes, as many as it says (%s)",
  async (culling) => {
    const { renderer } = gpu;
    const { device } = renderer;
    const bounds = { min: [-24, 0, 0], max: [24, 0, 0] };
    const gpuRows = { count: 4, bounds, stride: 8, fields: { position: 0, value: 3, time: 4, class: 5 } };
    const { view, node, draw } = layerStage({ type: 'points', size: 6, palette: RGB, gpuRows, range: [0, 2] });
    expectFour(await draw(undefined, { culling }), [BLACK, BLACK, BLACK, BLACK]);
    expect((await renderer.explain(view, node)).reason).toBe('resource-pending');

    const code = `
    struct Row { position: vec3f, value: f32, time: f32, kind: u32 }
    @group(0) @binding(0) var<storage, read_write> rows: array<Row>;
    @group(0) @binding(1) var<storage, read_write> count: u32;
    @compute @workgroup_size(4) fn fill(@builtin(local_invocation_index) i: u32) {
      rows[i] = Row(vec3f(f32(i) * 16 - 24, 0, 0), f32(i), f32(i) / 2, i % 2);
      if i == 0 { count = 3; }
    }`;
    const [buffer, counter] = [128, 4].map((size) => device.createBuffer({ size, usage: 0x80 | 0x4 }));
    const pipeline = device.createComputePipeline({
      layout: 'auto',
      compute: { module: device.createShaderModule({ code }) },
    });
    const entries = [buffer, counter].map((each, binding) => ({ binding, resource: { buffer: each } }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(1);
    pass.end();
    device.queue.submit([encoder.finish()]);

    renderer.setRows(view, node, buffer);
    expectFour(await draw(undefined, { culling }), [RED, GREEN, BLUE, BLUE]);
    expect((await renderer.explain(view, node)).reason).toBe('drawn');
    const options = { target: createTarget(device, 64), culling };
    renderer.render(view, options);
    expect(renderer.needsRender(view, options)).toBe(false);
    renderer.setRows(view, node, buffer, counter);
    expect(renderer.needsRender(view, options)).toBe(true);
    expectFour(await draw(undefined, { culling }), [RED, GREEN, BLUE, BLACK]);
    expectFour(await draw({ filter: { time: [0.5, 9], classes: [0] } }, { culling }), [BLACK, BLACK, BLUE, BLACK]);
    expect(await renderer.pick(view, 40, 32)).toMatchObject({ node, instance: 2 });
    expect(() => renderer.setRows(view, node, counter)).toThrow(/the 128 bytes of its rows, but is 4/);
    expect(() => renderer.setRows(view, node, {})).toThrow(/usage STORAGE/);
  },
);
