// Drag to circle the car, and click to mark a part. A frame is drawn only when something has changed.
import type { NodeHandle } from 'helio-scene';
import { createOrbitControls, pixelFromEvent } from 'helio-scene/controls';
import { createRenderer } from 'helio-scene/webgpu';
import { buildGarage, GARAGE_LOOK, viewGarage } from './garage.ts';

const canvas = document.getElementsByTagName('canvas')[0];
const renderer = await createRenderer({ canvas, pixelRatio: 'device', ...GARAGE_LOOK });
const scene = buildGarage();
const view = viewGarage(scene);
const controls = createOrbitControls(view, canvas, { target: [0, 1.2, 0] });

let marked: NodeHandle | null = null;
canvas.addEventListener('click', async (event) => {
  const { x, y } = pixelFromEvent(view, event);
  const hit = await renderer.pick(view, x, y);
  if (marked) scene.setHighlight(marked, null);
  marked = hit?.node ?? null;
  if (marked) scene.setHighlight(marked, [1, 0.45, 0, 0.3]);
  document.title = marked ? scene.getPath(marked) : 'helio-scene: garage';
});

let last = performance.now();
requestAnimationFrame(function frame() {
  const now = performance.now();
  controls.update((now - last) / 1000);
  last = now;
  if (renderer.needsRender(view)) renderer.render(view);
  requestAnimationFrame(frame);
});
