import { boxGeometry } from 'helio-scene';
import { createProfiler, paintNodes } from 'helio-scene/debug';
import { historyOf, trackChanges } from 'helio-scene/edit';
import { saveScene } from 'helio-scene/file';
import { expect, test } from 'vitest';
import { stage, useRenderer } from '../support/gpu.ts';
import { BLUE, GREEN, pixelAt, RED, WHITE } from '../support/gpu-pixels.ts';

const gpu = useRenderer();

test.each(['cpu', 'gpu'])('paint shows, follows its nodes, and leaves no trace, culled by the %s', async (culling) => {
  const { scene, view, meshOf } = stage();
  const mesh = meshOf(boxGeometry(), { unlit: true });
  const [left, right] = [-1, 1].map((x) => scene.createNode({ mesh, position: [x, 0, 0] }));
  const colors = async () => {
    const image = await gpu.renderer.renderToImage(view, { width: 8, height: 8, culling });
    return [pixelAt(image, 2, 4), pixelAt(image, 6, 4)];
  };
  const red = (node) => ({ nodes: [node], color: [1, 0, 0, 1] });
  const profiler = createProfiler(scene);
  expect(await colors()).toEqual([WHITE, WHITE]);
  expect(profiler.take(view).culling).toBe(culling);
  const saved = await saveScene(scene);
  const tracker = trackChanges(scene);

  historyOf(scene).transaction(() => paintNodes(scene, [{ nodes: [left, right], color: [0, 1, 0, 1] }, red(left)]));
  expect(await colors()).toEqual([RED, GREEN]);
  expect(await saveScene(scene)).toEqual(saved);
  expect([historyOf(scene).undoLabels, [...tracker.poll().changed]]).toEqual([[], []]);
  paintNodes(scene, [red(left)]);
  expect(await colors()).toEqual([RED, WHITE]);
  expect(gpu.renderer.stats.instancesUploaded).toBe(1);
  paintNodes(scene, []);
  expect(await colors()).toEqual([WHITE, WHITE]);

  paintNodes(scene, [
    { nodes: [right], color: [0, 1, 0, 0], lit: true },
    { nodes: [left], color: [0, 1, 0, 0] },
  ]);
  expect(await colors()).toEqual([WHITE, GREEN]);
  paintNodes(scene, [red(left)]);
  expect(await colors()).toEqual([RED, WHITE]);

  scene.setHighlight(left, [0, 0, 1, 1]);
  paintNodes(scene, [red(left)]);
  // A later parent moves the node to another row.
  scene.setParent(left, scene.createNode());
  expect(await colors()).toEqual([RED, WHITE]);
  paintNodes(scene, [red(right)]);
  scene.destroyNode(right);
  scene.createNode({ mesh, position: [1, 0, 0] });
  expect(await colors()).toEqual([BLUE, WHITE]);
});
