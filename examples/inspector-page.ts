// An application with its own frame loop, and the inspector over it. F9 closes and opens the panels.
import { createOrbitControls } from 'helio-scene/controls';
import { attachInspector } from 'helio-scene/inspector';
import { createRenderer } from 'helio-scene/webgpu';
import { buildGarage, GARAGE_LOOK, viewGarage } from './garage.ts';

const canvas = document.getElementsByTagName('canvas')[0];
const renderer = await createRenderer({ canvas, pixelRatio: 'device', ...GARAGE_LOOK });
const scene = buildGarage();
const view = viewGarage(scene);
const controls = createOrbitControls(view, canvas, { target: [0, 1.2, 0] });

attachInspector({ scene, view, renderer, canvas });

let last = performance.now();
requestAnimationFrame(function frame() {
  const seconds = (performance.now() - last) / 1000;
  last += seconds * 1000;
  controls.update(seconds);
  scene.update(seconds);
  if (renderer.needsRender(view)) renderer.render(view);
  requestAnimationFrame(frame);
});
