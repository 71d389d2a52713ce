// Drives the car through the city corner on a canvas. `npm run example` serves it.
import { createRenderer } from 'helio-scene/webgpu';
import { RIDE_HEIGHT } from './car.ts';
import { buildCityCorner, CITY_SKY } from './city-corner.ts';

const canvas = document.getElementsByTagName('canvas')[0];
const caption = document.getElementsByTagName('output')[0];
const renderer = await createRenderer({ canvas, clearColor: CITY_SKY }).catch((error: Error) => {
  caption.textContent = error.message;
  throw error;
});

const scene = buildCityCorner();
const car = scene.find('CityBlock_Root/Car_Rig');
const camera = scene.find('CityBlock_Root/Camera_Main');
if (!car || !camera) throw new Error('the city corner has lost its car or its camera');
const view = scene.createView();
view.setCamera(camera);

new ResizeObserver(() => {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
}).observe(canvas);

const frame = (milliseconds: number) => {
  scene.setPosition(car, [-2.4, RIDE_HEIGHT, ((milliseconds * 0.008 + 40) % 80) - 60]);
  const { transformsUpdated } = scene.update();
  const { draws, bytesUploaded } = renderer.render(view);
  caption.textContent = `${transformsUpdated} nodes moved, ${draws} draws, ${bytesUploaded} bytes uploaded`;
  requestAnimationFrame(frame);
};
requestAnimationFrame(frame);
