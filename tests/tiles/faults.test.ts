import { expect, test } from 'vitest';
import { useRenderer } from '../support/gpu.ts';
import { findPixels } from '../support/gpu-pixels.ts';
import { groundTileset } from '../support/tile-files.ts';
import { serve, world } from '../support/tiles.ts';

const gpu = useRenderer();
const ABOVE = { projection: 'orthographic', position: [32, 9, -32], target: [32, 0, -32], up: [0, 0, -1], height: 64 };

async function flyOver(faults, options = {}) {
  const site = await serve(groundTileset());
  for (const [path, fault] of Object.entries(faults)) site.faults.set(path, fault);
  const all = world({ retryDelayMs: 5, ...options });
  all.view.setCamera(ABOVE);
  all.view.setViewport(64, 64);
  const layer = await all.streamer.addTileset(`${site.url}tileset.json`);
  /** How many of 16 × 16 pixels show each level. */
  async function levels() {
    const image = await gpu.renderer.renderToImage(all.view, { width: 16, height: 16 });
    return [0, 1, 2].map((level) => findPixels(image, (...color) => color[level] > 128).length);
  }
  return { ...all, site, layer, levels };
}

test('against a slow and failing server the picture stays whole, errors are told, and it recovers', async () => {
  const faults = { '2-0-0.glb': 404, '2-2-0.glb': 500, '2-3-1.glb': 'cut', '2-0-2.glb': 'short', '2-1-3.glb': 'hang' };
  const { site, streamer, view, layer, failures, until, levels, shown } = await flyOver(
    { ...faults, '1-0-0.glb': 'slow', '2-3-3.glb': 'slow' },
    { timeoutMs: 1000 },
  );
  await until(() => shown(layer).includes('0-0-0.glb'));
  const staysWhole = (isDone) =>
    until(async () => {
      const counts = await levels();
      expect(counts[0] + counts[1] + counts[2]).toBe(256);
      // No ground is drawn twice.
      expect(shown(layer).reduce((sum, name) => sum + 4 ** -name[0], 0)).toBe(1);
      return isDone(counts);
    });
  const causes = ['HTTP 404', 'HTTP 500', 'could not be fetched', 'truncated', 'did not arrive'];
  const isTold = (cell, i) => failures.some((each) => each.cell === cell && each.error.message.includes(causes[i]));
  await staysWhole((counts) => Object.keys(faults).every(isTold) && counts[2] === 64);
  expect(await levels()).toEqual([0, 192, 64]);
  expect(view.explain(layer.node).reason).toBe('load-failed');
  expect(streamer.explain([1, 0, -1]).map(({ reason }) => reason)).toEqual([
    'replaced-by-cell',
    'drawn',
    'load-failed',
  ]);

  site.faults.clear();
  await staysWhole((counts) => counts[2] === 256);
  expect(streamer.stats).toMatchObject({ cellsFailed: 0, cellsPending: 0, cellsShown: 16 });
  expect(site.dropped).toContain('2-1-3.glb');
});

test('the children of a tile that does not come stand in for it', async () => {
  const { streamer, view, until, levels } = await flyOver({ '1-1-1.glb': 404 });
  view.setViewport(24, 24);
  await until(() => streamer.stats.cellsShown === 7);
  expect(await levels()).toEqual([0, 192, 64]);
});

test('the first file is tried four times', async () => {
  const site = await serve(groundTileset());
  const { streamer, scene } = world({ retryDelayMs: 1 });
  site.faults.set('tileset.json', 500);
  await expect(streamer.addTileset(`${site.url}tileset.json`)).rejects.toThrow(/HTTP 500/);
  expect([site.requests.length, scene.nodeCount]).toEqual([4, 0]);
  site.faults.set('tileset.json', 'hang');
  const waiting = streamer.addTileset(`${site.url}tileset.json`);
  streamer.dispose();
  await expect(waiting).rejects.toThrow(/DISPOSED/);
});
