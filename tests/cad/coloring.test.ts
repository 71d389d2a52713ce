import { colorBy, getLegend, getType } from 'helio-scene/cad';
import { historyOf } from 'helio-scene/edit';
import { expect, test } from 'vitest';
import { feedOf } from '../../src/view/feed/view-feed.ts';
import { codeOf, cubeScene } from '../support/cube-scene.ts';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { BLUE, expectPixel, GREEN, RED } from '../support/gpu-pixels.ts';

const gpu = useRenderer();

function legendOf(values, options = {}) {
  const { scene, cube } = cubeScene();
  for (const value of values) cube([0, 0, 0], { metadata: value === undefined ? {} : { value } });
  const legend = colorBy(scene, 'value', options);
  expect(new Set(legend.map(({ color }) => color.join())).size).toBe(legend.length);
  return legend.map(({ label, nodes }) => `${label}: ${nodes.length}`);
}

test('values are listed as a person would sort them', () => {
  expect(legendOf(['M10', 'M8', null, 'M10', undefined, true])).toEqual(['M8: 1', 'M10: 2', 'true: 1', 'No value: 2']);
  expect(legendOf([10, 0.1 + 0.2, -2, 10, 0.3])).toEqual(['-2: 1', '0.3: 2', '10: 2']);
});

test('many numbers go in ranges with round ends, and rare words go together', () => {
  expect(legendOf([0.1, 0.15, 0.2, 0.29, 0.3, 0.31, 0.32, 0.33, 0.7, 'n/a'])).toEqual([
    '0.1 to 0.2: 2',
    '0.2 to 0.3: 2',
    '0.3 to 0.4: 4',
    '0.7 to 0.8: 1',
    'n/a: 1',
  ]);
  const words = [...Array.from({ length: 30 }, (_, i) => `w${i}`), 'z', 'z'];
  expect(legendOf(words, { colors: { w29: [1, 0, 1] } }).slice(-4)).toEqual(['w14: 1', 'w29: 1', 'z: 2', 'Other: 14']);
});

test("a part with no value takes its nearest ancestor's", () => {
  const { scene, cube } = cubeScene();
  const stair = scene.createNode({ metadata: { type: 'Stair' } });
  const step = cube([0, 0, 0], { parent: scene.createNode({ parent: stair }) });
  const rail = cube([0, 0, 0], { parent: stair, metadata: { type: 'Rail' } });
  const legend = colorBy(scene, (node) => getType(scene, node));
  expect(legend.map(({ label, nodes }) => [label, ...nodes])).toEqual([
    ['Rail', rail],
    ['Stair', step],
  ]);
  expect(codeOf(() => colorBy(scene, 'x', { colors: { Rail: [1, 0] } }))).toBe('INVALID_ARGUMENT');
  expect(getLegend(scene)).toBe(legend);
});

test.each(['cpu', 'gpu'])("a colour replaces the material's and the node's, with no new cull: %s", async (culling) => {
  const { scene, view, meshOf } = stage();
  const mesh = meshOf(square(0.5), flat([1, 1, 0, 1]));
  const left = scene.createNode({ mesh, position: [-1, 0, 0], color: [1, 0, 0], metadata: { wet: true } });
  scene.createNode({ mesh, position: [1, 0, 0], color: [0, 1, 0], metadata: { wet: false } });
  const expectColors = async (...colors) => {
    const image = await gpu.renderer.renderToImage(view, { width: 8, height: 8, culling });
    for (const [i, color] of colors.entries()) expectPixel(image, 2 + i * 4, 4, color);
  };
  await expectColors(RED, GREEN);
  const [{ cullCount }, { drawCount }] = [feedOf(view), gpu.renderer.stats];
  historyOf(scene).transaction(() => colorBy(scene, 'wet', { colors: { true: [0, 0, 1], false: [1, 0, 0] } }));
  await expectColors(BLUE, RED);
  expect([feedOf(view).cullCount, gpu.renderer.stats.drawCount, scene.getColor(left)]).toEqual([
    cullCount,
    drawCount,
    [1, 0, 0, 1],
  ]);

  scene.setColor(left, [0, 1, 0]);
  await expectColors(BLUE, RED);
  historyOf(scene).transaction(() => colorBy(scene, null));
  await expectColors(GREEN, GREEN);
  historyOf(scene).undo();
  await expectColors(BLUE, RED);
  historyOf(scene).undo();
  await expectColors(GREEN, GREEN);
  expect(getLegend(scene)).toEqual([]);
});
