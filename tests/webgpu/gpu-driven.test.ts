// The GPU's cull must show just what the CPU's does, which other tests hold to values worked out by hand.

import fc from 'fast-check';
import { boxGeometry } from 'helio-scene';
import { chunksOf } from 'helio-scene/chunks';
import { quaternionFromLookAt } from 'helio-scene/math';
import { getDraws } from 'helio-scene/queries';
import { sphereGeometry } from 'helio-scene/shapes';
import { createRenderer } from 'helio-scene/webgpu';
import { describe, expect, test } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { BLACK, BLUE, expectPixel, findPixels, GREEN, RED } from '../support/gpu-pixels.ts';
import { buildTown, countDifferences, PATHS } from '../support/gpu-town.ts';

const gpu = useRenderer();
const smooth = useRenderer({ antialias: true });
const ON_GPU = { width: 64, height: 64, culling: 'gpu' };

/** A view for each path, as each remembers its levels and what it hid. */
function compare(renderer, scene, size, viewOptions = {}) {
  const views = PATHS.map(() => scene.createView(viewOptions));
  const seen = { occluded: 0, proxies: 0, colours: new Set() };
  async function frame(camera) {
    const images = [];
    for (const [i, view] of views.entries()) {
      view.setCamera(camera);
      images.push(await renderer.renderToImage(view, { ...size, ...PATHS[i], shadowMapSize: 128 }));
    }
    expect(images.map((image) => countDifferences(image, images[0]))).toEqual([0, 0, 0]);
    seen.proxies += views[0].stats.proxiesUsed;
    seen.occluded += renderer.stats.occludedCount;
    for (const pixel of new Uint32Array(images[0].pixels.buffer)) seen.colours.add(pixel);
  }
  return { frame, seen };
}

/** Down a street and back, looking about, with a cut to a view from above. */
function walk(step: number, [x, y, z] = [0, 0, 0]) {
  if (step === 7) return { position: [x + 30, y + 40, z + 35], target: [x, y, z] };
  const position = [x + 0.3, y + 1.7, z + 34 * Math.cos(step * 0.33)];
  return { position, target: [position[0] + Math.sin(step * 0.4), y + 1.75, position[2] - 1] };
}

describe('the CPU, the GPU, and the GPU with occlusion culling give the same pixels', () => {
  test.each([
    { name: 'with antialiasing and shadows', on: smooth, size: { width: 160, height: 90 }, sun: true },
    { name: 'in a picture of odd sides', on: gpu, size: { width: 131, height: 77 } },
    {
      name: 'with layers, a least size and a far plane',
      on: gpu,
      options: { layers: 1, minPixelSize: 5 },
      lens: { far: 40 },
    },
    {
      name: 'orthographically',
      on: gpu,
      lens: { projection: 'orthographic', height: 14, shift: [0.1, 0.3], far: 200 },
    },
    { name: "at the Earth's radius", on: gpu, origin: [3_912_345.678, 4_321_098.765, -2_587_654.321] },
  ])('over a moving camera, $name', async ({ on, size = { width: 128, height: 72 }, options, lens, origin, sun }) => {
    const { scene, root } = buildTown({ origin });
    if (sun) {
      const node = scene.createNode({ parent: root, quaternion: quaternionFromLookAt([1, 2, 1.5], [0, 0, 0]) });
      scene.lights.set(node, { type: 'directional', intensity: 2, castShadow: true });
    }
    const { frame, seen } = compare(on.renderer, scene, size, options);
    for (let step = 0; step < 14; step++) await frame({ ...walk(step, origin), ...lens });
    expect(seen.occluded).toBeGreaterThan(20);
    expect(seen.proxies).toBeGreaterThan(0);
    expect(seen.colours.size).toBeGreaterThan(100);
    scene.dispose();
  });

  test('after any edits', async () => {
    const edits = {
      move: ({ scene }, node, n) => scene.setPosition(node, [(n % 97) / 9 - 5, 1 + (n % 13) / 5, (n % 89) / 8 - 5]),
      mirror: ({ scene }, node) => scene.setScale(node, scene.getScale(node).with(0, -scene.getScale(node)[0])),
      flatten: ({ scene }, node) => scene.setScale(node, [0, 0, 1]),
      hide: ({ scene, blocks }, _, n) => scene.setVisible(blocks[n % 4], n % 3 === 0),
      destroy: ({ scene }, node) => scene.destroyNode(node),
      remesh: ({ scene, props }, node, n) => scene.setMesh(node, props[n % 9] ?? null),
      // Under a later node, which moves it to another slot.
      adopt: ({ scene, blocks }, node, n) =>
        scene.setParent(node, scene.createNode({ parent: blocks[n % 4], position: [0.11, 0.13, 0.17] })),
      detach: ({ scene, blocks }, _, n) => chunksOf(scene).set(blocks[n % 4], { attached: n % 3 === 0 }),
      unchunk: ({ scene, blocks }, _, n) => chunksOf(scene).destroy(blocks[n % 4]),
      glaze({ scene, props }, _, n) {
        const { material } = scene.meshes.get(props[n % 4]).primitives[0];
        scene.materials.update(material, { alphaMode: n % 3 ? 'blend' : 'opaque', baseColor: [0.2, 0.9, 0.4, 0.6] });
      },
      reshape({ scene, props }, _, n) {
        const { geometry } = scene.meshes.get(props[2]).primitives[0];
        if (n % 5 === 0) scene.geometries.fail(geometry, 'gone');
        else scene.geometries.set(geometry, n % 2 ? sphereGeometry({ radius: 0.9 }) : boxGeometry({ height: 2 }));
      },
      // Enough to give the mesh a draw of its own; and, once they go, enough holes to have all slots sorted.
      crowd(town) {
        const { scene, props } = town;
        if (town.crowd) scene.destroyNode(town.crowd);
        town.crowd = town.crowd ? null : scene.createNode({ position: [0, -50, 0] });
        for (let i = 0; town.crowd && i < 1100; i++) scene.createNode({ parent: town.crowd, mesh: props[2] });
      },
    };
    const edit = fc.tuple(fc.constantFrom(...Object.keys(edits)), fc.nat(10_000));
    const frames = fc.array(fc.array(edit, { maxLength: 5 }), { minLength: 6, maxLength: 6 });
    const property = fc.asyncProperty(frames, async (all) => {
      const town = buildTown({ side: 2 });
      const { frame } = compare(gpu.renderer, town.scene, { width: 80, height: 48 }, { lodHysteresis: 0 });
      for (const [step, ofFrame] of all.entries()) {
        for (const [name, n] of ofFrame) {
          const node = town.nodes[n % town.nodes.length];
          if (town.scene.has(node)) edits[name](town, node, n);
        }
        await frame({ position: [17 * Math.sin(step), 4, 17 * Math.cos(step)], target: [0, 2, 0] });
      }
      town.scene.dispose();
    });
    await fc.assert(property, { numRuns: 25, seed: 1 });
  });
});

describe('on the GPU', () => {
  test('a level is taken within a pixel of error, and kept until it is a fifth over', async () => {
    const { scene, view } = stage();
    const level = (color) => [
      { geometry: scene.geometries.create(square()), material: scene.materials.create(flat(color)) },
    ];
    const lods = [
      { primitives: level([0, 1, 0]), error: 0.01 },
      { primitives: level([0, 0, 1]), error: 0.1 },
    ];
    scene.createNode({ mesh: scene.meshes.create({ primitives: level([1, 0, 0]), lods }) });
    // A unit covers 64 / height pixels.
    for (const [perUnit, color] of [
      [11, GREEN],
      [9.9, BLUE],
      [11.9, BLUE],
      [12.1, GREEN],
      [119, GREEN],
      [121, RED],
      [101, RED],
    ]) {
      view.setCamera({ projection: 'orthographic', position: [0, 0, 10], height: 64 / perUnit });
      expectPixel(await gpu.renderer.renderToImage(view, ON_GPU), 32, 32, color);
    }
  });

  test('a caster out of view still throws its shadow', async () => {
    const { scene, view, add } = stage();
    add(boxGeometry(), { baseColor: [1, 1, 1] }, { position: [0, -0.5, 0], scale: [80, 1, 80] });
    const slab = add(boxGeometry(), {}, { position: [0, 200, 0], scale: [20, 1, 20] });
    const sun = scene.createNode({ quaternion: quaternionFromLookAt([0, 1, 0], [0, 0, 0], [0, 0, 1]) });
    scene.lights.set(sun, { type: 'directional', intensity: 3, castShadow: true });
    view.setCamera({ position: [0, 2, 10], target: [0, 0, 0], far: 100 });
    const draw = () => gpu.renderer.renderToImage(view, { ...ON_GPU, environmentIntensity: 0, shadowMapSize: 256 });
    expectPixel(await draw(), 32, 32, BLACK);
    scene.meshRenderers.update(slab, { castShadow: false });
    expect((await draw()).pixels[(32 * 64 + 32) * 4]).toBeGreaterThan(150);
  });

  test("drawing leaves the view's own lists whole, and a cull of the view hides no change from the renderer", async () => {
    const { view, add } = stage();
    const node = add(square(0.5), flat([1, 0, 0]));
    await gpu.renderer.renderToImage(view, ON_GPU);
    view.setCamera({ projection: 'orthographic', position: [1, 0, 10], height: 4 });
    view.cull();
    expectPixel(await gpu.renderer.renderToImage(view, ON_GPU), 16, 32, RED);
    expect([...view.visibleNodes()]).toEqual([node]);
    expect(getDraws(view)).toHaveLength(1);
    view.setOptions({ layers: 2 });
    view.cull();
    expect(findPixels(await gpu.renderer.renderToImage(view, ON_GPU))).toEqual([]);
    expect(gpu.renderer.stats.instanceCount).toBe(0);
  });

  test('an empty scene draws nothing, and then what is added to it', async () => {
    const { view, add } = stage();
    expect(findPixels(await gpu.renderer.renderToImage(view, ON_GPU))).toEqual([]);
    add(square(1), flat([0, 1, 0]));
    expect(findPixels(await gpu.renderer.renderToImage(view, ON_GPU))).toHaveLength(32 * 32);
    expect(gpu.renderer.stats).toMatchObject({ instanceCount: 1, triangleCount: 2, occludedCount: 0 });
  });

  test('its memory goes when a view returns to the CPU, and with the view', async () => {
    const renderer = await createRenderer({ device: gpu.renderer.device, antialias: false });
    const { scene, view, add } = stage();
    add(square(), flat([1, 1, 1]));
    const bytesAfter = async (frames: number, culling: string, of = view) => {
      for (let i = 0; i < frames; i++) await renderer.renderToImage(of, { ...ON_GPU, culling });
      return renderer.stats.gpuBytes;
    };
    const onCpu = await bytesAfter(1, 'cpu');
    expect(await bytesAfter(1, 'gpu')).toBeGreaterThan(onCpu);
    expect(await bytesAfter(12, 'cpu')).toBe(onCpu);
    const second = scene.createView();
    await bytesAfter(1, 'gpu', second);
    second.dispose();
    expect(renderer.stats.gpuBytes).toBe(onCpu);
    renderer.dispose();
  });
});
