import { boxGeometry, Scene } from 'helio-scene';
import { instanceSetsOf } from 'helio-scene/game';
import { createRenderer } from 'helio-scene/webgpu';
import { expect, test } from 'vitest';
import { turn } from '../support/cube-scene.ts';
import { createTarget, flat, square, stage, useRenderer } from '../support/gpu.ts';
import { BLACK, expectPixel, findPixels, GREEN, RED } from '../support/gpu-pixels.ts';
import { countDifferences } from '../support/gpu-town.ts';
import { nodesForRows, scatter } from '../support/rows.ts';

const gpu = useRenderer();
const SIZE = { width: 64, height: 64, shadowMapSize: 256 };
const ROWS = scatter(300, 6);

/** Tumbled crates over a floor, under a sun and a lamp: as one set, or as nodes. */
function yard(asSet: boolean) {
  const scene = new Scene();
  const geometry = scene.geometries.create(boxGeometry());
  const mesh = scene.meshes.create({ primitives: [{ geometry }] });
  scene.createNode({ mesh, position: [0, -8, 0], scale: [30, 1, 30] });
  scene.createNode({ light: { type: 'directional', castShadow: true }, quaternion: turn([1, 0, 0.3], -80) });
  const lamp = scene.createNode({ light: { type: 'point', intensity: 300, castShadow: true }, position: [9, 9, 0] });
  const node = scene.createNode({ quaternion: turn([0, 1, 0], 30), scale: [-1, 1, 1], mesh: asSet ? mesh : null });
  if (asSet) instanceSetsOf(scene).set(node, ROWS);
  const nodes = asSet ? [] : nodesForRows(scene, ROWS, { parent: node, mesh });
  const view = scene.createView();
  view.setCamera({ position: [0, -1, 14], target: [0, -7, 0] });
  return { scene, view, node, nodes, lamp };
}

// It must come first, while the code that draws rows is still to be fetched.
test('a frame that cannot wait leaves the first rows out, and says so', async () => {
  const { renderer } = gpu;
  const { view, node } = lawn();
  const options = { target: createTarget(renderer.device, 64) };
  expect(renderer.render(view, options)).toMatchObject({ drawCount: 0, pipelinesPending: 1 });
  expect(renderer.needsRender(view, options)).toBe(true);
  expect((await renderer.explain(view, node)).reason).toBe('pipeline-pending');
  await renderer.prepare(view, options);
  expect(renderer.render(view, options)).toMatchObject({ drawCount: 1, pipelinesPending: 0 });
});

test.each(['cpu', 'gpu'])(
  'draws and casts shadows as its rows would as nodes, and as they move (%s)',
  async (culling) => {
    const [set, plain] = [yard(true), yard(false)];
    const draw = ({ view }) => gpu.renderer.renderToImage(view, { ...SIZE, culling });
    const before = await draw(plain);
    expect(countDifferences(await draw(set), before)).toBeLessThan(6);

    // Out of view, so that only their shadows show.
    const positions = ROWS.positions.map((value, i) => (i % 3 === 1 ? value / 3 + 12 : value));
    instanceSetsOf(set.scene).update(set.node, { positions });
    plain.scene.setPositions(plain.nodes, positions);
    const after = await draw(plain);
    expect(countDifferences(await draw(set), after)).toBeLessThan(6);
    set.scene.setVisible(set.node, false);
    expect(countDifferences(await draw(set), after)).toBeGreaterThan(100);
  },
);

test('picking gives the row that a ray hits, and still gives other nodes', async () => {
  const { view, node } = yard(true);
  view.setViewport(64, 64);
  const kinds = new Set();
  for (let i = 0; i < 30; i++) {
    const [x, y] = [(i * 17) % 64, (i * 29) % 64];
    const [hit, ray] = [await gpu.renderer.pick(view, x, y), view.pick(x + 0.5, y + 0.5)];
    expect([hit?.node, hit?.instance]).toEqual([ray?.node, ray?.instance]);
    if (hit) kinds.add(hit.node === node);
  }
  expect(kinds.size).toBe(2);
});

function lawn() {
  const { scene, view, add } = stage(4);
  const node = add(square(0.4), flat([1, 0, 0]));
  const positions = Array.from({ length: 200 * 200 }, (_, i) => [(i % 200) - 99.5, Math.floor(i / 200) - 99.5, 0]);
  instanceSetsOf(scene).set(node, { positions: positions.flat() });
  return { scene, view, node };
}

test('only the tiles in view are drawn, in one draw, and a camera move sends no rows', async () => {
  const { view } = lawn();
  const image = await gpu.renderer.renderToImage(view, { width: 40, height: 40 });
  expect(findPixels(image).length).toBe(64 * 16);
  expect(gpu.renderer.stats.drawCount).toBe(1);
  expect(gpu.renderer.stats.instanceCount).toBeLessThan(1000);
  view.setCamera({ projection: 'orthographic', position: [96, 0, 10], height: 8 });
  expect(countDifferences(await gpu.renderer.renderToImage(view, { width: 40, height: 40 }), image)).toBe(0);
  expect(gpu.renderer.stats.bytesUploaded).toBeLessThan(1000);
});

test.each(['cpu', 'gpu'])('each tile takes its own level of detail (%s)', async (culling) => {
  const scene = new Scene();
  const look = (color) => [
    { geometry: scene.geometries.create(square()), material: scene.materials.create(flat(color)) },
  ];
  // At 32 pixels a unit at distance 1, and scale 2, the errors are a pixel at distances 6.4 and 64.
  const lods = [
    { primitives: look([0, 1, 0]), error: 0.1 },
    { primitives: [], error: 1 },
  ];
  const node = scene.createNode({ mesh: scene.meshes.create({ primitives: look([1, 0, 0]), lods }) });
  const tile = (position) => Array(64).fill(position).flat();
  const positions = [...tile([-3, 0, -5]), ...tile([0, 0, -20]), ...tile([35, 0, -70])];
  const sets = instanceSetsOf(scene);
  sets.set(node, { positions, scales: positions.map(() => 2), classes: Array.from({ length: 192 }, (_, i) => i >> 6) });
  const view = scene.createView();
  view.setCamera({ fovY: Math.PI / 2 });
  const image = await gpu.renderer.renderToImage(view, { ...SIZE, culling });
  expectPixel(image, 12, 32, RED);
  expectPixel(image, 32, 32, GREEN);
  expectPixel(image, 48, 32, BLACK);
  expect((await gpu.renderer.explain(view, node)).steps[6].message).toMatch(/are 1, 1, 1$/);
  sets.update(node, { filter: { classes: [2] } });
  expect((await gpu.renderer.explain(view, node)).reason).toBe('lod-empty');
});

test("a material's own code and blending see the rows' colours", async () => {
  const { scene, view, add } = stage();
  const code = 'fn shade(s: ptr<function, Surface>) { (*s).baseColor = (*s).baseColor.grba; }';
  const node = add(square(0.5), flat([1, 1, 1], { alphaMode: 'blend', shader: { code } }));
  instanceSetsOf(scene).set(node, { positions: [-1, 0, 0, 1, 0, 0], colors: [128, 0, 0, 255, 0, 255, 0, 51] });
  const image = await gpu.renderer.renderToImage(view, SIZE);
  expectPixel(image, 16, 32, [0, 128, 0, 255]);
  expectPixel(image, 48, 32, [124, 0, 0, 255]);
});

test('survives a lost device, and frees its memory when it goes', async () => {
  const { scene, view, node } = lawn();
  const renderer = await createRenderer({ antialias: false });
  const before = await renderer.renderToImage(view, SIZE);
  const { gpuBytes } = renderer.stats;
  renderer.device.destroy();
  expect(countDifferences(await renderer.renderToImage(view, SIZE), before)).toBe(0);
  expect(renderer.stats.gpuBytes).toBe(gpuBytes);
  instanceSetsOf(scene).destroy(node);
  // Its rows, and the boxes of their tiles.
  expect(gpuBytes - renderer.stats.gpuBytes).toBe(200 * 200 * (12 + 40 / 64));
  renderer.dispose();
});
