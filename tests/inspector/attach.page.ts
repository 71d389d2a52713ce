// An application with no renderer, which attaches the inspector as a user would. It runs in harness.html.

import * as helio from 'helio-scene';
import * as animation from 'helio-scene/animation';
import * as components from 'helio-scene/components';
import * as edit from 'helio-scene/edit';
import { attachInspector } from 'helio-scene/inspector';
import { buildGarage, viewOf } from './harness.page.ts';

const { boxGeometry, Scene } = helio;
const app = {
  helio,
  animation,
  components,
  edit,
  attachInspector,
  scene: null,
  view: null,
  inspector: null,
  onFrame: null,
};
const nextFrame = requestAnimationFrame.bind(window);

nextFrame(function frame() {
  nextFrame(frame);
  app.onFrame?.();
});

function attach(scene, options = {}) {
  app.inspector?.dispose();
  app.scene?.dispose();
  const view = viewOf(scene);
  const onFrame = () => {
    scene.update(1 / 60);
    view.cull();
  };
  Object.assign(app, { scene, view, onFrame, inspector: attachInspector({ scene, view, ...options }) });
  Object.assign(window, { app });
}

export const attachToGarage = () => attach(buildGarage());

/** A million nodes, all but two of them siblings, of which a thousand are cars that move. It starts closed. */
export function attachToCity() {
  const scene = new Scene();
  const mesh = scene.meshes.create({ primitives: [{ geometry: scene.geometries.create(boxGeometry()) }] });
  const parent = scene.createNode({ name: 'Plots', parent: scene.createNode({ name: 'City' }) });
  const cars = [];
  for (let i = 0; i < 999_998; i++) {
    const node = scene.createNode({ name: `Plot ${i}`, parent, mesh: i < 1000 ? mesh : null });
    if (i < 1000) cars.push(node);
  }
  attach(scene, { open: false, canvas: document.body.appendChild(document.createElement('canvas')) });
  const { onFrame } = app;
  const places = new Float64Array(cars.length * 3);
  app.onFrame = () => {
    scene.setPositions(cars, places.fill(performance.now() % 10));
    onFrame();
  };
}

export async function frames(count: number) {
  for (let i = 0; i < count; i++) await new Promise(nextFrame);
}
