// Drives the car through the city corner on a canvas. `npm run example` serves it.
import { createRenderer } from 'helio-scene/webgpu';
import { RIDE_HEIGHT } from './car.ts';
import { buildCityCorner, viewCityCorner } from './city-corner.ts';
import { DUSK } from './dusk.ts';

const canvas = document.getElementsByTagName('canvas')[0];
const caption = document.getElementsByTagName('output')[0];
const renderer = await createRenderer({ canvas, pixelRatio: 'device', ...DUSK }).catch((error: Error) => {
  caption.textContent = error.message;
  throw error;
});

const scene = buildCityCorner();
const car = scene.find('CityBlock_Root/Car_Rig');
if (!car) throw new Error('the city corner has lost its car');
const view = viewCityCorner(scene);

const frame = (milliseconds: number) => {
  scene.setPosition(car, [-2.4, RIDE_HEIGHT, ((milliseconds * 0.008 + 40) % 80) - 60]);
  const { transformsUpdated } = scene.update();
  const { drawCount, bytesUploaded } = renderer.render(view);
  caption.textContent = `${transformsUpdated} nodes moved, ${drawCount} draws, ${bytesUploaded} bytes uploaded`;
  requestAnimationFrame(frame);
};
await renderer.prepare(view);
requestAnimationFrame(frame);
