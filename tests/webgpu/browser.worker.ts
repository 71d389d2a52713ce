// Runs in a worker in Chromium, for browser.page.ts.
import { createRenderer } from 'helio-scene/webgpu';
import { buildIsland, viewIsland } from '../../examples/island.ts';

addEventListener('message', async ({ data: canvas }) => {
  const renderer = await createRenderer({ canvas });
  const scene = buildIsland();
  const view = viewIsland(scene);
  renderer.render(view);
  postMessage(scene.getPath((await renderer.pick(view, 64, 64)).node));
});
