import { join } from 'node:path';
import { Scene } from 'helio-scene';
import { reimport } from 'helio-scene/edit';
import { loadUsd } from 'helio-scene/usd';
import { expect, test } from 'vitest';
import { runRender } from '../../src/cli/render.ts';
import { folderOf } from '../support/cli-folder.ts';
import { helio } from '../support/cli-run.ts';
import { expectNear } from '../support/cube-scene.ts';
import { findPixels, pixelAt, readPng } from '../support/gpu-pixels.ts';
import { compose, inMetres } from '../support/usd-stage.ts';
import { CORPUS, EXPECTED } from './corpus.ts';

const stages = Object.entries(EXPECTED).filter(([path]) => path.startsWith('usd/'));
const load = (path, options = {}) => loadUsd(join(CORPUS, path), { allowOutsideFolder: true, ...options });

/** A box of the stage as min x, y, z and max x, y, z, in metres with Y up. */
function boxOf({ min, max }, { metersPerUnit, upAxis }) {
  const corners = inMetres([...min, ...max], 3, metersPerUnit, upAxis);
  return [Math.min, Math.max].flatMap((pick) => [0, 1, 2].map((axis) => pick(corners[axis], corners[axis + 3])));
}

test.each(stages)('%s agrees with the reference', async (path, expected) => {
  const prims = await compose(join(CORPUS, path));
  const count = (test) => prims.filter(test).length;
  const placed = prims.map((prim) => (prim.type === 'PointInstancer' ? prim.numbers('protoIndices').length : 0));
  expect({
    prims: prims.length,
    meshes: count(({ type }) => type === 'Mesh'),
    instances: count(({ data }) => data.prototype),
    pointInstances: placed.reduce((a, b) => a + b),
  }).toEqual({
    prims: expected.prims,
    meshes: expected.meshes,
    instances: expected.instances,
    pointInstances: expected.pointInstances,
  });

  const { status, stdout, stderr } = await helio(
    'inspect',
    join(CORPUS, path),
    '--json',
    '--tree',
    '--allow-outside-folder',
  );
  expect(status, stderr).toBe(0);
  const { tree, bounds } = JSON.parse(stdout);
  const outer = boxOf(expected.bounds, expected);
  const tolerance = 1e-5 * Math.hypot(...[0, 1, 2].map((axis) => outer[axis + 3] - outer[axis]));
  for (const sample of expected.samples) {
    const { world } = tree.find((node) => `/${node.path}` === sample.path);
    expectNear(
      world,
      inMetres(sample.world, 4, expected.metersPerUnit, expected.upAxis),
      Math.max(tolerance, 1e-5 * expected.metersPerUnit),
    );
  }

  // `meshBounds` leaves out skins and shapes. `bounds` can be loose, and for a skin holds only the joints.
  const found = [...bounds.min, ...bounds.max];
  const has = (pattern) => prims.some(({ type }) => pattern.test(type));
  const holds = (big, small) =>
    big.every((side, i) => (i < 3 ? side <= small[i] + tolerance : side >= small[i] - tolerance));
  if (has(/Skeleton/)) expect(holds(found, outer)).toBe(true);
  else if (!has(/^(Cube|Sphere|Cone|Cylinder|Capsule)$/))
    expectNear(found, boxOf(expected.meshBounds, expected), tolerance);
  else if (!has(/Mesh|PointInstancer/)) expectNear(found, outer, tolerance);
  else
    expect([
      holds(outer, found),
      holds(found, expected.meshBounds ? boxOf(expected.meshBounds, expected) : found),
    ]).toEqual([true, true]);
});

test.each(stages)('helio render shows %s', async (path) => {
  const output = join(folderOf({}), 'out.png');
  await runRender(join(CORPUS, path), { output, size: { width: 256, height: 256 }, allowOutsideFolder: true });
  const image = await readPng(output);
  const [red, green, blue] = pixelAt(image, 0, 0);
  expect(
    findPixels(image, (r, g, b) => Math.abs(r - red) + Math.abs(g - green) + Math.abs(b - blue) > 12).length,
  ).toBeGreaterThan(10);
});

test('539 instances and 489 point instances of one asset are one geometry and one draw', async () => {
  const scene = new Scene();
  scene.instantiate(await load('usd/intent-vfx/scenes/simpleAssetScene.usd'));
  const view = scene.createView();
  view.setCamera({ position: [0, 10, 0], target: [0, 0, 0.01] });
  view.cull();
  const outsideInstancers = Array.from(scene.meshRenderers.nodes()).filter((node) => !scene.getId(node).endsWith(']'));
  expect([scene.geometries.count, view.drawCount, view.visibleCount - outsideInstancers.length]).toEqual([1, 1, 489]);
});

test('switching the variant changes the vehicle, and keeps what the user hung under its root', async () => {
  const path = 'usd/MiniCarKit/assets/vehicles/vehicleVariants.usda';
  const scene = new Scene();
  const asset = await load(path);
  const root = scene.instantiate(asset);
  const flags = [root, scene.findById('/vehicleVariant')].map((parent) => scene.createNode({ name: 'Flag', parent }));
  const [{ name, variants, selected }] = asset.variantSets;
  const vehicles = () => scene.getChildren(scene.findById('/vehicleVariant')).map((node) => scene.getName(node));
  expect([selected, vehicles()]).toEqual(['tractor', ['tractorFullAsset', 'Flag']]);
  const tractor = scene.getWorldBounds(root);

  const { orphaned } = reimport(
    scene,
    root,
    await load(path, { variants: { '/vehicleVariant': { [name]: 'ambulance' } } }),
  );
  expect([variants.length, vehicles().sort(), orphaned]).toEqual([7, ['Flag', 'ambulanceFullAsset'], []]);
  expect(scene.getWorldBounds(root)).not.toEqual(tractor);
  expect(flags.map((flag) => scene.getPath(flag))).toEqual([
    'vehicleVariants/Flag',
    'vehicleVariants/vehicleVariant/Flag',
  ]);
});
