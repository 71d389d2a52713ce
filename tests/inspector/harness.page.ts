// Runs in harness.html, whose content security policy allows no inline script or style.
import { boxGeometry, Scene } from 'helio-scene';
import { mountInspector } from '../../src/inspector/mount.tsx';
import { InspectorState, type Target } from '../../src/inspector/state/inspector-state.ts';

let unmount = () => {};

/** Shows an inspector in place of the last, and leaves `state` and `scene` on the window for `page.evaluate`. */
export function inspect(target: Partial<Target> & { scene: Scene }, hosted = false): InspectorState {
  unmount();
  const state = new InspectorState(
    { renderer: null, canvas: null, ...target, view: target.view ?? viewOf(target.scene) },
    hosted,
  );
  unmount = mountInspector(state);
  Object.assign(window, { state, scene: target.scene });
  return state;
}

export function viewOf(scene: Scene) {
  const view = scene.createView();
  view.setCamera({ position: [0, 0, 20] });
  view.cull();
  return view;
}

/** Garage (Car (Body, Wheel_L, Wheel_R), Lamp), and Shed. */
export function buildGarage(): Scene {
  const scene = new Scene();
  const geometry = scene.geometries.create(boxGeometry());
  const meshOf = (name: string, baseColor: number[]) =>
    scene.meshes.create({ name, primitives: [{ geometry, material: scene.materials.create({ name, baseColor }) }] });
  const [paint, rubber] = [meshOf('Paint', [0.8, 0.1, 0.1, 1]), meshOf('Rubber', [0.02, 0.02, 0.02, 1])];
  const garage = scene.createNode({ name: 'Garage' });
  const car = scene.createNode({ name: 'Car', parent: garage, position: [2, 0, 0] });
  scene.createNode({ name: 'Body', parent: car, mesh: paint, scale: [3, 1, 1] });
  scene.createNode({ name: 'Wheel_L', parent: car, mesh: rubber, position: [-1, -1, 0] });
  scene.createNode({ name: 'Wheel_R', parent: car, mesh: rubber, position: [1, -1, 0] });
  scene.lights.set(scene.createNode({ name: 'Lamp', parent: garage, position: [0, 4, 3] }), { type: 'point' });
  scene.createNode({ name: 'Shed', position: [-5, 0, 0], scale: [2, 2, 2] });
  return scene;
}

export const inspectGarage = () => void inspect({ scene: buildGarage() });
