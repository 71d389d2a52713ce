import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { dataLayersOf, queryRows } from 'helio-scene/layers';
import { expect, test } from 'vitest';
import { stage, useRenderer } from '../support/gpu.ts';
import { findPixels } from '../support/gpu-pixels.ts';

const gpu = useRenderer();
const COUNT = 10_000_000;
const DAY = 86_400_000;

setFlagsFromString('--expose-gc');
function bytesInUse(): number {
  // The second collection waits for the first to have freed its buffers.
  for (let i = 0; i < 2; i++) runInNewContext('gc')();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

test('ten million points over 100 slices are one node of under 24 bytes each, here and on the GPU', async () => {
  // The centres of pixels on a plain of 2048 by 2048, a day for each slice.
  let seed = 1;
  const below = (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
  const columns = {
    positions: new Float32Array(COUNT * 3),
    values: new Float32Array(COUNT),
    times: new Float64Array(COUNT),
    classes: new Uint8Array(COUNT),
  };
  const { positions, values, times, classes } = columns;
  for (let row = 0; row < COUNT; row++) {
    positions[row * 3] = below(2048) - 1023.5;
    positions[row * 3 + 1] = below(2048) - 1023.5;
    values[row] = below(1000);
    times[row] = 1.7e12 + below(100) * DAY;
    classes[row] = below(5);
  }
  const { scene, view } = stage(32);
  const node = scene.createNode();
  const layers = dataLayersOf(scene);
  const before = bytesInUse();
  layers.set(node, { type: 'points', size: 1, ...columns });
  scene.update();
  expect((bytesInUse() - before) / COUNT).toSatisfy((bytes) => bytes > 18 && bytes < 24);
  expect(scene.nodeCount).toBe(1);

  // The last slices lie in a second buffer.
  for (const [i, first] of [3, 64, 95].entries()) {
    const time = [1.7e12 + first * DAY, 1.7e12 + (first + 4) * DAY];
    layers.update(node, { filter: { time, classes: [1, 4] } });
    const expected = [];
    for (let row = 0; row < COUNT; row++) {
      if (Math.abs(positions[row * 3]) > 32 || Math.abs(positions[row * 3 + 1]) > 32) continue;
      if (times[row] >= time[0] && times[row] <= time[1] && classes[row] % 3 === 1) expected.push(row);
    }
    expect(expected.length).toBeGreaterThan(100);
    expect([...queryRows(scene, node, { box: { min: [-32, -32, 0], max: [32, 32, 0] } })]).toEqual(expected);

    const image = await gpu.renderer.renderToImage(view, { width: 64, height: 64 });
    const pixelOf = (row) => [positions[row * 3] + 31.5, 31.5 - positions[row * 3 + 1]];
    expect(new Set(findPixels(image).map(String))).toEqual(new Set(expected.map(pixelOf).map(String)));
    const { gpuBytes, bytesUploaded, instanceCount: instances } = gpu.renderer.stats;
    expect(gpuBytes / COUNT).toBeLessThan(21);
    expect(instances).toBeLessThan(20_000);
    if (i > 0) expect(bytesUploaded).toBeLessThan(2000);
    const { instance } = await gpu.renderer.pick(view, ...pixelOf(expected[0]));
    expect([expected.includes(instance), pixelOf(instance)]).toEqual([true, pixelOf(expected[0])]);
  }
});
