// Two million points in four nodes. Slide through the days, drag to look about, and click to read a row.
// `?buoys=500` makes fewer.
import { createOrbitControls, pixelFromEvent } from 'helio-scene/controls';
import { dataLayersOf } from 'helio-scene/layers';
import { createRenderer, type PixelHit } from 'helio-scene/webgpu';
import { BUOYS_CAMERA, BUOYS_LOOK, buildBuoys } from './buoys.ts';

const canvas = document.getElementsByTagName('canvas')[0];
const form = document.forms[0];
const [frameOutput, pickOutput] = document.getElementsByTagName('output');
const renderer = await createRenderer({ canvas, pixelRatio: 'device', ...BUOYS_LOOK });
const { scene, show } = buildBuoys(Number(new URLSearchParams(location.search).get('buoys') ?? 20_000));
const view = scene.createView();
view.setCamera(BUOYS_CAMERA);
const controls = createOrbitControls(view, canvas, { target: BUOYS_CAMERA.target });

let day = 0;
function followForm(): void {
  const fields = new FormData(form);
  day = Number(fields.get('day'));
  show(day, fields.getAll('fleet').map(Number));
}
form.addEventListener('input', followForm);
followForm();

function describe({ node, instance: row }: PixelHit): string {
  const { texts, values, times, timeSteps } = dataLayersOf(scene).get(node) ?? {};
  const facts = [texts?.[row], values && `value ${values[row].toFixed(1)}`, times && `day ${timeSteps?.[times[row]]}`];
  return `${scene.getName(node)}, row ${row}: ${facts.filter(Boolean).join(', ')}`;
}
canvas.addEventListener('click', async (event) => {
  const { x, y } = pixelFromEvent(view, event);
  const hit = await renderer.pick(view, x, y);
  pickOutput.textContent = hit ? describe(hit) : 'Open sea.';
});

let last = performance.now();
requestAnimationFrame(function frame() {
  const now = performance.now();
  controls.update((now - last) / 1000);
  last = now;
  if (renderer.needsRender(view)) {
    const { instanceCount, bytesUploaded } = renderer.render(view);
    frameOutput.textContent = `Day ${day}: ${instanceCount} rows drawn, ${bytesUploaded} bytes uploaded`;
  }
  requestAnimationFrame(frame);
});
