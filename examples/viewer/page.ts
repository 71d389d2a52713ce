// A viewer for CAD and building models. Drop an IFC or glTF file on it, or look at the geared drive that it starts with.

import { ghost, hide, isolate, showAll } from 'helio-scene/cad';
import { historyOf } from 'helio-scene/edit';
import { createRenderer } from 'helio-scene/webgpu';
import { GEARBOX_LOOK } from '../gearbox.ts';
import { addColoring } from './coloring.ts';
import { byId, say } from './dom.ts';
import { addExploding } from './exploding.ts';
import { addFiles } from './files.ts';
import { addMeasuring } from './measuring.ts';
import { addProperties } from './properties.ts';
import { openSample } from './sample.ts';
import { addSaved } from './saved.ts';
import { addSectioning } from './sectioning.ts';
import { addTree } from './tree.ts';
import { Viewer } from './viewer.ts';

addEventListener('error', ({ error }) => say(String(error?.detail ?? error)));
addEventListener('unhandledrejection', ({ reason }) => say(String(reason?.detail ?? reason)));

const viewer = new Viewer();
const { canvas } = viewer;
const panels = [addTree, addProperties, addColoring, addSectioning, addExploding, addSaved, addMeasuring, addFiles];
for (const add of panels) add(viewer);

function command(id: string, run: () => void, isEnabled = () => viewer.selection.length > 0): void {
  const button = byId<HTMLButtonElement>(id);
  const keys = button.ariaKeyShortcuts;
  button.title = keys ?? '';
  button.onclick = () => {
    run();
    viewer.changed();
  };
  viewer.on('change', () => button.toggleAttribute('disabled', !isEnabled()));
  addEventListener('keydown', (event) => {
    const pressed = `${event.ctrlKey || event.metaKey ? 'Control+' : ''}${event.key.toUpperCase()}`;
    if (pressed !== keys || event.altKey || (event.target as Element).matches('input:not([type]), #search, select'))
      return;
    event.preventDefault();
    button.click();
  });
}

const withSelection = (label: string, act: typeof hide) => () => {
  viewer.edit(label, (scene) => act(scene, viewer.selection));
  viewer.select([]);
};
const always = () => true;
command('hide', withSelection('Hide', hide));
command('ghost', withSelection('Ghost', ghost));
command('isolate', withSelection('Isolate', isolate));
command(
  'focus',
  withSelection('Ghost others', (scene, nodes) => isolate(scene, nodes, { ghost: true })),
);
command('show-all', () => viewer.edit('Show all', showAll), always);
command('fit', () => viewer.fit(), always);
command(
  'undo',
  () => historyOf(viewer.scene).undo(),
  () => historyOf(viewer.scene).undoLabels.length > 0,
);
command(
  'redo',
  () => historyOf(viewer.scene).redo(),
  () => historyOf(viewer.scene).redoLabels.length > 0,
);

openSample(viewer);
// For the browser's console.
Object.assign(window, { viewer });
new ResizeObserver(() => viewer.sizeView()).observe(canvas);

const renderer = await createRenderer({ canvas, pixelRatio: 'device', ...GEARBOX_LOOK, clearColor: [0.8, 0.83, 0.88] });

const edges = byId('edges');
edges.onchange = () => renderer.setOptions({ edges: edges.checked });
renderer.setOptions({ edges: edges.checked, edgeWidth: devicePixelRatio });

// A frame waits for the one before it, so that a slow GPU does not fall behind the hand.
let last = performance.now();
requestAnimationFrame(async function frame() {
  const { view, controls } = viewer.model;
  const now = performance.now();
  controls.update((now - last) / 1000);
  last = now;
  try {
    canvas.ariaBusy = String(renderer.needsRender(view));
    if (canvas.ariaBusy === 'false') return;
    const before = renderer.device.queue.onSubmittedWorkDone();
    renderer.render(view);
    viewer.dispatchEvent(new Event('draw'));
    await before;
  } finally {
    requestAnimationFrame(frame);
  }
});
