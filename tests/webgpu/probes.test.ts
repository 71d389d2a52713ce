// Reflection probes: what they capture, where they apply, and when they capture again.

import { expect, test } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { codes, linearPictures, panorama } from '../support/gpu-light.ts';
import { expectPixel } from '../support/gpu-pixels.ts';

const GREY = [0.2, 0.2, 0.2];
const gpu = useRenderer({ antialias: false, toneMapping: 'none', environment: panorama(() => GREY, 8) });
const draw = linearPictures(gpu);
const MIRROR = { metallic: 1, roughness: 0 };

/** A mirror at `x` with a probe before it, and out of view behind the camera, a panel for it to show. */
function addBooth({ scene, add }, x, color, probe = {}) {
  add(square(0.4), MIRROR, { position: [x, 0, 0] });
  const panel = add(square(1), flat(color, { doubleSided: true }), { position: [x, 0, 3] });
  const node = scene.createNode({ position: [x, 0, 0.2] });
  scene.probes.set(node, { range: 1, resolution: 32, ...probe });
  return { panel, probe: node };
}

function hall(reach = 2) {
  const built = stage();
  const lookAt = (x) => built.view.setCamera({ projection: 'orthographic', position: [x, 0, 2], height: 2 * reach });
  lookAt(0);
  return { ...built, lookAt };
}

test.each([
  ['cpu', [0, 0, 0]],
  ['gpu', [6_378_137.3, 0, 1e6]],
])('a mirror shows each thing where it is, on all six faces; culled by the %s, at %j', async (culling, origin) => {
  const { scene, view, add } = stage();
  const from = (offset, by = 1) => offset.map((value, i) => origin[i] + value * by);
  const mirror = add(square(0.05), MIRROR, { position: origin });
  scene.probes.set(scene.createNode({ position: origin }), { resolution: 64 });
  // Off the middle of each face, so that a face which is turned or flipped would miss.
  const ways = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => [0.5, 0.2, -0.4].with(axis, sign)));
  const colorOf = (way) => way.map((value) => 0.5 + value / 2);
  for (const way of ways)
    scene.lookAt(add(square(0.7), flat(colorOf(way), { doubleSided: true }), { position: from(way, 5) }), origin);
  for (const way of ways) {
    scene.lookAt(mirror, from(way, -1));
    view.setCamera({ position: from(way), target: origin, fovY: 0.02 });
    expectPixel(await draw(view, { culling }), 8, 8, codes(colorOf(way)), 4);
  }
  scene.dispose();
});

test('a probe captures once, and again on demand or when it is set', async () => {
  const built = hall();
  const { scene, view } = built;
  const { panel, probe } = addBooth(built, 0, [1, 1, 1]);
  const expectFrame = async (color, probesCaptured) => {
    expectPixel(await draw(view), 8, 8, codes(color), 3);
    expect(gpu.renderer.stats).toMatchObject({ probesCaptured, drawCount: 1 });
  };
  await expectFrame([1, 1, 1], 1);
  scene.setColor(panel, [1, 0, 0]);
  await expectFrame([1, 1, 1], 0);
  gpu.renderer.recaptureProbes(view);
  await expectFrame([1, 0, 0], 1);
  scene.setVisible(panel, false);
  scene.probes.update(probe, {});
  await expectFrame(GREY, 1);
});

test('a capture holds light as it is, and is exposed only once', async () => {
  const built = hall();
  addBooth(built, 0, [8, 4, 0]);
  expectPixel(await draw(built.view, { exposure: 0.1 }), 8, 8, codes([0.8, 0.4, 0]), 3);
});

test('each probe serves its own range, the smaller first, and the environment the rest', async () => {
  const built = hall(8);
  const { scene, view, add } = built;
  const { probe } = addBooth(built, -5.5, [1, 0, 0]);
  addBooth(built, -1.5, [0, 1, 0], { range: 6 });
  add(square(0.4), MIRROR, { position: [6.5, 0, 0] });
  for (const node of scene.meshRenderers.nodes()) scene.setScale(node, [1, 2, 1]);
  const expectRow = async (...colors) => {
    const image = await draw(view);
    for (const [i, x] of [2, 6, 14].entries()) expectPixel(image, x, 8, codes(colors[i]), 3);
  };
  await expectRow([1, 0, 0], [0, 1, 0], GREY);
  scene.setEnabled(probe, false);
  await expectRow([0, 1, 0], [0, 1, 0], GREY);
});

test('of twelve probes, each shows its own as the camera passes, in memory that goes with the last', async () => {
  const built = hall();
  const { scene, view, lookAt } = built;
  const colorOf = (i) => [i / 12, 1 - i / 12, 0];
  const booths = Array.from({ length: 12 }, (_, i) => addBooth(built, i * 5, colorOf(i)));
  const bytes = [];
  for (const i of [...booths.keys(), 11, 0]) {
    lookAt(i * 5);
    expectPixel(await draw(view), 8, 8, codes(colorOf(i)), 3);
    bytes.push(gpu.renderer.stats.gpuBytes);
  }
  for (const { probe } of booths) scene.destroyNode(probe);
  expectPixel(await draw(view), 8, 8, codes(GREY), 3);
  // Eight cubes of 32 × 32 texels, at 8 bytes each.
  expect(bytes.at(-1) - gpu.renderer.stats.gpuBytes).toBeGreaterThan(8 * 6 * 32 * 32 * 8);
  expect(bytes.at(-1)).toBe(bytes.at(-3));
});
