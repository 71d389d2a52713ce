// Plays the game on a canvas. `?range=20` loads less of the meadow.
import { createRenderer } from 'helio-scene/webgpu';
import { createGame, GOAL, inputOf, LONGEST_STEP } from './beacons.ts';
import { DUSK } from './dusk.ts';

const canvas = document.getElementsByTagName('canvas')[0];
const caption = document.getElementsByTagName('output')[0];
const renderer = await createRenderer({ canvas, pixelRatio: 'device', ...DUSK, shadowMapSize: 1024 });
export const game = createGame(Number(new URLSearchParams(location.search).get('range') ?? 45));

const keys = new Set<string>();
addEventListener('keydown', ({ code }) => keys.add(code));
addEventListener('keyup', ({ code }) => keys.delete(code));
addEventListener('blur', () => keys.clear());

let last = performance.now();
requestAnimationFrame(async function frame() {
  const now = performance.now();
  const { x, z, beacons, sparks, cells } = game.step(inputOf(keys), Math.min((now - last) / 1000, LONGEST_STEP));
  last = now;
  renderer.render(game.view);
  const score = beacons < GOAL ? `${beacons} of ${GOAL} beacons` : 'You have won';
  caption.textContent = `${score}. At ${Math.round(x)}, ${Math.round(z)}; ${cells} cells, ${sparks} sparks`;
  // On a slow GPU, frames would else queue up, and the picture lag behind the keys.
  await renderer.device.queue.onSubmittedWorkDone();
  requestAnimationFrame(frame);
});
