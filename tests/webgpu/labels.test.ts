// With a canvas that paints a text as a block. tests/examples has the browser's own.
import { loadScene, saveScene } from 'helio-scene/file';
import { dataLayersOf } from 'helio-scene/layers';
import { beforeEach, expect, test, vi } from 'vitest';
import { stage, useRenderer } from '../support/gpu.ts';
import { boxAround, expectPixel, findPixels } from '../support/gpu-pixels.ts';
import { Random } from '../support/model-math.ts';

const gpu = useRenderer();
/** At size 10 a label is 15 pixels high, and 2 wider than its text. */
const HEIGHT = 15;
const widthOf = (text) => text.length * 6 + 2;
/** A text is a number, and its block has that number's three bytes. */
const colorOf = (text) => [Number(text) & 255, (Number(text) >> 8) & 255, (Number(text) >> 16) + 1, 255];

let measured = 0;
class BlockCanvas {
  getContext() {
    let last = '';
    return {
      measureText: (text) => ({ width: text.length * 6, count: measured++ }),
      clearRect() {},
      strokeText() {},
      fillText(text) {
        last = text;
      },
      getImageData: (_x, _y, width, height) => ({
        data: Uint8ClampedArray.from(
          Array(width * height)
            .fill(colorOf(last))
            .flat(),
        ),
      }),
    };
  }
}
beforeEach(() => void vi.stubGlobal('OffscreenCanvas', BlockCanvas));

/** One unit is one pixel of a picture of 256. */
function labelStage(options) {
  const { scene, view } = stage(128);
  const node = scene.createNode({ name: 'Labels' });
  dataLayersOf(scene).set(node, { type: 'labels', size: 10, ...options });
  const draw = (changes = {}) => {
    dataLayersOf(scene).update(node, changes);
    return gpu.renderer.renderToImage(view, { width: 256, height: 256 });
  };
  return { scene, view, node, draw };
}

test('a label lies on whole pixels about its row, at any distance, and is picked anywhere on it', async () => {
  const { view, node, draw } = labelStage({
    positions: [500, 0, 0, 0, 0, 0],
    texts: ['100', '200'],
    offset: [30, -0.5],
  });
  expect(boxAround(findPixels(await draw()))).toEqual([148, 120, 168, 135]);
  view.setCamera({ position: [0, 0, 70] });
  const image = await draw();
  expect(boxAround(findPixels(image))).toEqual([148, 120, 168, 135]);
  expectPixel(image, 150, 121, colorOf('200'));
  expect(await gpu.renderer.pick(view, 148, 134)).toMatchObject({ node, instance: 1 });
  expect(await gpu.renderer.pick(view, 147, 134)).toBe(null);
});

test('of 100,000, those show that a plain greedy choice keeps, through filters that churn the atlas', async () => {
  const random = new Random(4);
  const rows = Array.from({ length: 100_000 }, (_, row) => ({
    row,
    position: [...random.vector(150).slice(0, 2).map(Math.fround), 0],
    text: String(row + 100),
    priority: random.below(1000),
    time: random.below(12),
  }));
  const { draw } = labelStage({
    positions: rows.flatMap(({ position }) => position),
    texts: rows.map(({ text }) => text),
    priorities: rows.map(({ priority }) => priority),
    times: rows.map(({ time }) => time),
  });
  rows.sort((a, b) => b.priority - a.priority || a.row - b.row);
  const sizes = [];
  measured = 0;
  for (let from = 0; from < 12; from++) {
    const kept = [];
    for (const { position, text, time } of rows) {
      if (time < from || Math.abs(position[0]) > 128 || Math.abs(position[1]) > 128) continue;
      const left = Math.round(128 + position[0] - widthOf(text) / 2);
      const top = Math.round(128 - position[1] - HEIGHT / 2);
      const box = { left, top, right: left + widthOf(text), bottom: top + HEIGHT, text };
      const isFree = kept.every(
        (it) => it.right <= left || it.left >= box.right || it.bottom <= top || it.top >= box.bottom,
      );
      if (isFree) kept.push(box);
    }
    const image = await draw({ filter: { time: [from, 99] } });
    expect([kept.length > 50, gpu.renderer.stats.instanceCount]).toEqual([true, kept.length]);
    for (const { left, top, right, bottom, text } of kept) {
      expectPixel(image, Math.max(left, 0), Math.max(top, 0), colorOf(text), 0);
      expectPixel(image, Math.min(right, 256) - 1, Math.min(bottom, 256) - 1, colorOf(text), 0);
    }
    if (from === 0) expect(measured).toBeLessThan(10_000);
    sizes.push(gpu.renderer.stats.gpuBytes);
  }
  expect(sizes[11] - sizes[0]).toBeLessThan(300_000);
});

test('labels follow new texts, and come back from a file', async () => {
  const { scene, node, draw } = labelStage({ positions: [0, 0, 0], texts: ['100'] });
  await draw();
  expectPixel(await draw({ texts: ['70000'] }), 113, 128, colorOf('70000'));
  expect(findPixels(await draw({ texts: [''] }))).toEqual([]);
  await draw({ texts: ['観測点 محطة'], priorities: [2] });
  const loaded = await loadScene(await saveScene(scene));
  expect(dataLayersOf(loaded).get(loaded.find('Labels'))).toEqual(dataLayersOf(scene).get(node));
});

test('says what labels lack', async () => {
  expect(() => labelStage({ positions: [0, 0, 0] })).toThrow(/texts must be a string for each label/);
  expect(() => labelStage({ positions: [0, 0, 0], texts: [7] })).toThrow(/texts\[0\] must be a string/);
  vi.unstubAllGlobals();
  const { scene, node, draw } = labelStage({ positions: [0, 0, 0], texts: ['100'] });
  await expect(draw()).rejects.toThrow(/^UNSUPPORTED: labels need an OffscreenCanvas/);
  scene.setVisible(node, false);
  expect(findPixels(await draw())).toEqual([]);
});
