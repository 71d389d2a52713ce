// Runs in the browser. The test moves the mouse, and calls `step` in place of a frame loop.
import { boxGeometry, Scene } from 'helio-scene';
import { createFlyControls, createOrbitControls, pixelFromEvent } from 'helio-scene/controls';

let stage = null;

/** A canvas of 400 × 200 at (100, 50), and a camera at (0, 0, 10) that looks down −Z with a 90° lens. */
export function setUp(kind, options = {}, { lens = { fovY: Math.PI / 2 }, pose = {}, parent = null } = {}) {
  stage?.controls.dispose();
  document.body.innerHTML = '<canvas style="position:absolute; left:100px; top:50px; width:400px; height:200px">';
  document.body.style.height = '3000px';
  const canvas = document.querySelector('canvas');
  const scene = new Scene();
  const view = scene.createView();
  view.setViewport(400, 200);
  let node = null;
  if (parent) {
    node = scene.createNode({ parent: scene.createNode(parent) });
    scene.setWorldPosition(node, [0, 0, 10]);
    scene.setWorldQuaternion(node, [0, 0, 0, 1]);
    scene.cameras.set(node, lens);
    view.setCamera(node);
  } else {
    view.setCamera({ position: [0, 0, 10], ...lens, ...pose });
  }
  const create = kind === 'orbit' ? createOrbitControls : createFlyControls;
  stage = { scene, view, node, canvas, controls: create(view, canvas, { smoothing: 0, ...options }) };
}

export function step(seconds = 0.1) {
  const { scene, view, node, controls } = stage;
  const moved = controls.update(seconds);
  const { origin: position, direction } = view.rayFromPixel(200, 100);
  const nodePosition = node && Array.from(scene.getWorldMatrix(node)).slice(12, 15);
  return { moved, position, direction, target: controls.getTarget?.(), nodePosition, scrolled: scrollY };
}

export function pixelOf(point) {
  const { x, y } = stage.view.pixelFromPoint(point);
  return [x, y];
}

/** A cube of side 2 at (5, 0, 0), in a view that has had no frame yet, on a canvas of 100 × 200. */
export function fitCube() {
  const { scene, canvas } = stage;
  stage.controls.dispose();
  canvas.style.width = '100px';
  const view = scene.createView();
  view.setCamera({ fovY: Math.PI / 2 });
  const controls = createOrbitControls(view, canvas);
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boxGeometry()) }] });
  controls.fit(scene.createNode({ mesh, position: [5, 0, 0], scale: [2, 2, 2] }), { margin: 0 });
  controls.update(1);
  Object.assign(stage, { view, controls });
  return { position: view.rayFromPixel(0, 0).origin, target: controls.getTarget() };
}

/** Keeps the pixel of each click in `window.clicks`, for a view of twice the canvas's size. */
export function listen(style) {
  const { view, canvas } = stage;
  Object.assign(canvas.style, style);
  view.setViewport(800, 400);
  window.clicks = [];
  canvas.onclick = (event) => window.clicks.push(Object.values(pixelFromEvent(view, event)));
}

export const change = (values) => void Object.assign(stage.controls, values);
export const retarget = (point) => stage.controls.setTarget(point);
export const setCamera = (camera) => stage.view.setCamera(camera);

export function dispose() {
  stage.controls.dispose();
  return { element: stage.canvas.outerHTML, update: refusal(() => stage.controls.update(0)) };
}

export function refusals() {
  const { view, controls } = stage;
  const fresh = document.createElement('canvas');
  const messages = [
    () => createOrbitControls({}, fresh),
    () => createFlyControls(fresh, view),
    () => createOrbitControls(view, fresh, { target: [1, 2] }),
    () => createOrbitControls(view, fresh, { minDistance: 5, maxDistance: 2 }),
    () => createOrbitControls(view, fresh, { maxElevation: 90 }),
    () => createFlyControls(view, fresh, { up: [0, 0, 0] }),
    () => createFlyControls(view, fresh, { speed: 0 }),
    () => controls.update(Number.NaN),
  ].map(refusal);
  return { messages, element: fresh.outerHTML };
}

function refusal(call) {
  try {
    call();
    return null;
  } catch (error) {
    return error.message;
  }
}
