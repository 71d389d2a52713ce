// Runs in ../harness.html.

import { boxGeometry, Scene } from 'helio-scene';
import { createOrbitControls } from 'helio-scene/controls';
import * as debug from 'helio-scene/debug';
import { cloneNode } from 'helio-scene/edit';
import { saveScene } from 'helio-scene/file';
import { createRenderer } from 'helio-scene/webgpu';
import { sessionOf } from '../../../src/inspector/viewport/session.ts';
import { viewportOf } from '../../../src/inspector/viewport/settings.ts';
import { inspect } from '../harness.page.ts';

const gpu = Object.getOwnPropertyDescriptor(Navigator.prototype, 'gpu');
let leaveApplication = () => {};

/** White unit cubes Left, Middle and Right at x = −3, 0 and 3, the last under a mirrored Rig; a camera and a lamp. */
function build() {
  const scene = new Scene();
  const primitives = [
    { geometry: scene.geometries.create(boxGeometry()), material: scene.materials.create({ unlit: true }) },
  ];
  const mesh = scene.meshes.create({ primitives });
  const coarse = scene.meshes.create({ primitives, lods: [{ primitives, error: 1e-4 }] });
  const left = scene.createNode({ name: 'Left', mesh: coarse, position: [-3, 0, 0] });
  const middle = scene.createNode({ name: 'Middle', mesh });
  const rig = scene.createNode({ name: 'Rig', scale: [-2, 1, 1] });
  const right = scene.createNode({ name: 'Right', mesh, parent: rig, position: [-1.5, 0, 0], scale: [0.5, 1, 1] });
  const eye = scene.createNode({ name: 'Eye', position: [3, 0, 4], camera: { fovY: 0.5, aspect: 4 } });
  scene.createNode({ name: 'Lamp', position: [0, 2, 0], light: { type: 'point', range: 1 } });
  const view = scene.createView();
  view.setCamera({ position: [0, 0, 10], fovY: 0.7 });
  Object.assign(window, { left, middle, right, eye, view, debug, saveScene, cloneNode });
  return { scene, view };
}

async function show(target, hosted: boolean) {
  Object.assign(window, { pristine: (await saveScene(target.scene)).join() });
  const state = inspect(target, hosted);
  for (const dock of ['left', 'right'] as const) state.panels.fold(dock, true);
  const frames = async (count = 3) => {
    for (let i = 0; i < count; i++) await new Promise(requestAnimationFrame);
  };
  /** Where a point of the world is in the window, by the view's own projection. */
  const pixelOf = (point: number[]) => {
    const { cameras, drawsItself, surface } = sessionOf(state).value;
    const { left, top, width } = (drawsItself ? surface : state.canvas).getBoundingClientRect();
    const { x, y } = cameras.shown.pixelFromPoint(point);
    const ratio = width / debug.getCamera(cameras.shown).viewport[0];
    return [left + x * ratio, top + y * ratio];
  };
  Object.assign(window, { frames, pixelOf, settings: viewportOf(state), session: () => sessionOf(state).value });
  await frames();
  return state;
}

export async function open(withGpu: boolean) {
  leaveApplication();
  Object.defineProperty(Navigator.prototype, 'gpu', withGpu ? gpu : { configurable: true, value: undefined });
  const state = await show(build(), false);
  while (withGpu && !state.renderer) await new Promise(requestAnimationFrame);
}

/** An application with a canvas, controls and a loop of its own. Its canvas has half as many pixels as it covers. */
export async function openApplication() {
  Object.defineProperty(Navigator.prototype, 'gpu', gpu);
  const { scene, view } = build();
  const canvas = document.body.appendChild(document.createElement('canvas'));
  Object.assign(canvas.style, { position: 'fixed', left: '30px', top: '60px', width: '480px', height: '260px' });
  const renderer = await createRenderer({ canvas, pixelRatio: 0.5, antialias: false, clearColor: [0, 0, 1] });
  const controls = createOrbitControls(view, canvas, { smoothing: 0 });
  let request = requestAnimationFrame(function frame() {
    controls.update(0.016);
    if (renderer.needsRender(view)) renderer.render(view);
    request = requestAnimationFrame(frame);
  });
  leaveApplication = () => {
    cancelAnimationFrame(request);
    canvas.remove();
  };
  await show({ scene, view, renderer, canvas }, true);
}

/** Another inspector takes the place of the last, which is closed. */
export const close = () => void inspect({ scene: new Scene() }, true);
