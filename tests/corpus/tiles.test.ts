import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { chunksOf } from 'helio-scene/chunks';
import { expect, test } from 'vitest';
import { useRenderer } from '../support/gpu.ts';
import { findPixels } from '../support/gpu-pixels.ts';
import { drawnVertices, serve, world } from '../support/tiles.ts';

const TILES = join(import.meta.dirname, '../../../shared/corpus/tiles');
const gpu = useRenderer();
const contentOf = (name) => readdirSync(join(TILES, name, 'content')).map((file) => `content/${file}`);
const b3dm = (...names) => names.map((name) => `${name}.b3dm`);

/** The tiles that each tileset's JSON calls for at its finest. */
const FINEST = {
  AddTileset: b3dm('parent', 'll', 'lr', 'ul', 'ur'),
  City: b3dm('ll', 'lr', 'ul', 'ur'),
  MultipleContents: ['planeTriangles.glb'],
  ReplaceTileset: b3dm('ll_ll', 'lr', 'ul', 'ur'),
  SparseImplicitOctree: contentOf('SparseImplicitOctree'),
  SparseImplicitQuadtree: contentOf('SparseImplicitQuadtree'),
  TilesetWithTreeBillboards: ['tree.i3dm'],
};

async function open(name, options) {
  const site = await serve(join(TILES, name));
  const all = world();
  const layer = await all.streamer.addTileset(`${site.url}tileset.json`, options);
  const { min, max } = layer.bounds;
  const target = min.map((low, axis) => (low + max[axis]) / 2);
  const size = Math.hypot(...max.map((high, axis) => high - min[axis]));
  const position = target.map((value, axis) => value + size * [0.3, 0.6, 0.9][axis]);
  all.view.setCamera({ position, target, near: size / 100 });
  await all.streamer.settle(all.view);
  expect(all.failures).toEqual([]);
  return { ...all, layer, size };
}

test('every tileset is listed', () => expect(readdirSync(TILES).sort()).toEqual(Object.keys(FINEST)));

test.each(Object.keys(FINEST).flatMap((name) => [false, true].map((upright) => [name, upright])))(
  '%s is drawn from a server, with its content in its volumes (upright: %s)',
  async (name, upright) => {
    const { scene, view, streamer, layer, shown, size } = await open(name, { upright, pixelError: 0.1 });
    expect(shown(layer)).toEqual(FINEST[name].toSorted());
    for (const cell of scene.getChildren(layer.node).filter((each) => chunksOf(scene).get(each).attached)) {
      const { min, max } = scene.getWorldBounds(cell);
      const around = streamer.explain(min.map((low, axis) => (low + max[axis]) / 2));
      expect(around).toContainEqual(expect.objectContaining({ node: cell, reason: 'drawn' }));
    }

    // The drawing reaches as far as the vertices do, and no further.
    view.setViewport(256, 256);
    const image = await gpu.renderer.renderToImage(view, { width: 256, height: 256 });
    const drawn = findPixels(image);
    const projected = drawnVertices(scene, layer).map((point) => view.pixelFromPoint(point));
    expect(drawn.length, `of a tileset ${size} across`).toBeGreaterThan(30);
    for (const [axis, key] of ['x', 'y'].entries()) {
      const spanOf = (values) => [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
      const [seen, expected] = [drawn.map((pixel) => pixel[axis]), projected.map((pixel) => pixel[key])].map(spanOf);
      // MultipleContents has a black rim, which the black background hides.
      const slack = name === 'MultipleContents' ? 40 : 5;
      for (const end of [0, 1]) expect(Math.abs(seen[end] - expected[end])).toBeLessThan(slack);
    }
  },
);

test.each([
  ['ReplaceTileset', 'parent.b3dm', 88],
  ['TilesetWithTreeBillboards', 'tree_billboard.i3dm', 25],
])('from afar, %s shows its root, standing on the ground', async (name, root, height) => {
  const { scene, layer, shown } = await open(name, { upright: true, pixelError: 1e4 });
  expect(shown(layer)).toEqual([root]);
  const heights = drawnVertices(scene, layer).map(([, y]) => y);
  expect(Math.abs(Math.max(...heights) - Math.min(...heights) - height)).toBeLessThan(4);
});
