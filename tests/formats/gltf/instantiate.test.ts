import { Scene } from 'helio-scene';
import { loadGltf } from 'helio-scene/gltf';
import { expect, test } from 'vitest';
import { sampleFile } from '../../support/gltf-builder.ts';

test('copies of a loaded file stand where the file says, and share one draw', async () => {
  const asset = await loadGltf(sampleFile().glb(), { name: 'shop.glb' });
  const scene = new Scene();
  scene.instantiate(asset);
  scene.instantiate(asset, { parent: scene.createNode({ name: 'Next', position: [0, 5, 0] }) });

  // The panel spans x from 1.5 to 3.5 and y from 0 to 2, at z = −6.
  const hit = scene.raycast({ origin: [3, 6.5, 0], direction: [0, 0, -1] });
  expect([scene.getPath(hit.node), hit.distance]).toEqual(['Next/shop/Café/Panel', expect.closeTo(6, 9)]);

  const view = scene.createView();
  view.setCamera({ position: [0, 0, 20] });
  view.cull();
  expect([view.visibleCount, view.drawCount, scene.textures.count]).toEqual([2, 1, 1]);
});
