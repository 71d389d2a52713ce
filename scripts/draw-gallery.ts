// Draws the pictures on the cards of the inspector's gallery, and those of the manual's guides: `npm run build:gallery`.
import { dataLayersOf } from 'helio-scene/layers';
import { createRenderer } from 'helio-scene/webgpu';
import sharp from 'sharp';
import { EXHIBITS } from '../src/inspector/app/gallery/exhibits.ts';

/** Twice a card's size, for dense screens. */
const [WIDTH, HEIGHT] = [512, 320];
/** Drawn larger, as the thin things of a far city would else be culled. */
const OVERSIZE = 2;
/** Enough for a streamer to fill the picture. */
const FRAMES = 200;
const SLATE = [0.03, 0.035, 0.045];

const IN_GUIDES = ['beacons', 'buoys', 'shoal'];

const wanted = process.argv.slice(2);
const renderer = await createRenderer();
for (const { id, open } of EXHIBITS.filter(({ id }) => wanted.length === 0 || wanted.includes(id))) {
  const { scene, view, look, step } = await open({ signal: new AbortController().signal, report() {} });
  // Node has no canvas to paint labels on.
  for (const node of dataLayersOf(scene).nodes())
    scene.setVisible(node, dataLayersOf(scene).get(node)?.type !== 'labels');
  for (let frame = 0; step && frame < FRAMES; frame++) {
    step();
    await new Promise((resolve) => setTimeout(resolve));
  }
  scene.update(1);
  const size = { width: WIDTH * OVERSIZE, height: HEIGHT * OVERSIZE };
  view.setViewport(size.width, size.height);
  const { pixels } = await renderer.renderToImage(view, { clearColor: SLATE, ...look, ...size });
  const picture = () => sharp(pixels, { raw: { ...size, channels: 4 } });
  if (IN_GUIDES.includes(id))
    await picture()
      .webp({ quality: 76, effort: 6 })
      .toFile(`${import.meta.dirname}/../docs/pictures/${id}.webp`);
  await picture()
    .resize(WIDTH)
    .webp({ quality: 76, effort: 6 })
    .toFile(`${import.meta.dirname}/../src/inspector/app/gallery/pictures/${id}.webp`);
  scene.dispose();
}
renderer.dispose();
