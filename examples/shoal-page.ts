// Hold the pointer down to startle the fish.
import { animationsOf } from 'helio-scene/animation';
import { createRenderer } from 'helio-scene/webgpu';
import { buildShoal, SHOAL_LOOK } from './shoal.ts';

const canvas = document.getElementsByTagName('canvas')[0];
const renderer = await createRenderer({ canvas, pixelRatio: 'device', ...SHOAL_LOOK });
const { scene, view, fish } = buildShoal();

const swim = (clip: string) => () => {
  for (const each of fish) animationsOf(scene).play(each, clip, { fade: 0.4, time: Math.random() });
};
canvas.addEventListener('pointerdown', swim('Dash'));
canvas.addEventListener('pointerup', swim('Cruise'));

let last = performance.now();
requestAnimationFrame(function frame() {
  const now = performance.now();
  scene.update((now - last) / 1000);
  last = now;
  renderer.render(view);
  requestAnimationFrame(frame);
});
