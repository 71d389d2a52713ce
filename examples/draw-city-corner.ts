// Draws the city corner in Node, and prints what each stage did over three frames. `npm start` runs it.

import { mkdir } from 'node:fs/promises';
import { getVisibleLights } from 'helio-scene/queries';
import { createRenderer } from 'helio-scene/webgpu';
import sharp from 'sharp';
import { RIDE_HEIGHT } from './car.ts';
import { buildCityCorner, viewCityCorner } from './city-corner.ts';
import { DUSK } from './dusk.ts';

const OUTPUT = 'out/city-corner.png';
const SIZE = { width: 1280, height: 720 };

const scene = buildCityCorner();
const car = scene.find('CityBlock_Root/Car_Rig');
if (!car) throw new Error('the city corner has lost its car');
const view = viewCityCorner(scene);
view.setViewport(SIZE.width, SIZE.height);
const renderer = await createRenderer(DUSK);

const report = new Map<string, string>();
const note = (label: string, value: number | string) =>
  report.set(label, (report.get(label) ?? label.padEnd(42)) + value.toLocaleString('en').padStart(15));

async function frame(title: string) {
  note(`City corner, ${scene.nodeCount} nodes`, title);

  const { transformsUpdated, boundsUpdated, staticChangeCount } = scene.update();
  note('scene.update     world matrices', transformsUpdated);
  note('                 world bounds', boundsUpdated);
  note('                 static index changes', staticChangeCount);

  view.cull();
  note('view.cull        boxes tested', view.stats.boxesTested);
  note('                 nodes visible', view.visibleCount);
  note('                 levels of detail chosen', view.stats.lodCount);
  note('                 lights listed', getVisibleLights(view).length);
  note('                 draws queued', view.drawCount);

  const image = await renderer.renderToImage(view, SIZE);
  note('renderer.render  instances uploaded', renderer.stats.instancesUploaded);
  note('                 bytes uploaded', renderer.stats.bytesUploaded);
  note('                 shadow maps drawn', renderer.stats.shadowMapsDrawn);
  note('                 draws', renderer.stats.drawCount);
  note('                 triangles', renderer.stats.triangleCount);
  return image;
}

await frame('first frame');
scene.setPosition(car, [-2.4, RIDE_HEIGHT, -1]);
await frame('the car moves');
const { pixels } = await frame('nothing moves');
renderer.dispose();

await mkdir('out', { recursive: true });
await sharp(pixels, { raw: { ...SIZE, channels: 4 } })
  .removeAlpha()
  .png({ compressionLevel: 9, adaptiveFiltering: true })
  .toFile(OUTPUT);
console.log(`\n${[...report.values()].join('\n')}\n\nWrote ${OUTPUT}`);
