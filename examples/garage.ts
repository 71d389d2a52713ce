// A car in a garage, with a probe that shows the lamps in its paint.
// Moving it refreshes six world matrices and five bounds, and nothing that stands still.
import { Scene } from 'helio-scene';
import { cylinderGeometry, sphereGeometry } from 'helio-scene/shapes';
import type { FrameOptions } from 'helio-scene/webgpu';
import { addCar } from './car.ts';
import { box, model, type Triple } from './parts.ts';

/** It is night outside. */
export const GARAGE_LOOK: FrameOptions = { environmentIntensity: 0.12 };

export function buildGarage(): Scene {
  const scene = new Scene();
  const root = scene.createNode({ name: 'Garage_Root' });

  const room = scene.createNode({ name: 'Static_Geometry', parent: root });
  const plaster: Triple = [0.6, 0.58, 0.52];
  const walls = model(scene, [
    box([8, 3.6, 0.2], [0, 1.8, -4.9], plaster),
    box([0.2, 3.6, 10], [-4.1, 1.8, 0], plaster),
    box([0.2, 3.6, 10], [4.1, 1.8, 0], plaster),
    box([8.4, 0.2, 10], [0, 3.7, 0], plaster),
  ]);
  const floor = model(scene, [box([8.4, 0.2, 10], [0, -0.1, 0], [0.16, 0.17, 0.18])]);
  scene.createNode({ name: 'Walls', parent: room, mesh: walls });
  scene.createNode({ name: 'Floor', parent: room, mesh: floor });

  const lamps = scene.createNode({ name: 'Light_Group', parent: root });
  const shade = cylinderGeometry({ radius: 0.35, radiusTop: 0.05, height: 0.2 });
  const mesh = model(
    scene,
    [{ shape: shade, at: [0, 0.27, 0], color: [0.04, 0.05, 0.05] }, box([0.02, 0.7, 0.02], [0, 0.62, 0], [0, 0, 0])],
    [{ shape: sphereGeometry({ radius: 0.17 }), at: [0, 0, 0], color: [40, 34, 22] }],
  );
  const light = { type: 'point', color: [1, 0.9, 0.7], intensity: 14, range: 14, castShadow: true } as const;
  scene.createNode({ name: 'Lamp_L', parent: lamps, mesh, light, position: [-1.6, 2.7, 0] });
  scene.createNode({ name: 'Lamp_R', parent: lamps, mesh, light, position: [1.6, 2.7, 0] });

  addCar(scene, root, [0, 0], [0.05, 0.2, 0.7]);
  const camera = scene.createNode({
    name: 'Camera_Main',
    parent: root,
    position: [2.9, 2, 5.4],
    camera: { fovY: 0.8 },
  });
  scene.lookAt(camera, [0, 1.2, 0]);
  // Ahead of the car: from just above it, the probe would see little but its roof, and turn the ceiling blue.
  const probe = scene.createNode({ name: 'Reflection_Probe', parent: root, position: [0, 1.2, 2.8] });
  scene.probes.set(probe, { range: 14, resolution: 256 });
  return scene;
}

export function viewGarage(scene: Scene) {
  const camera = scene.find('Garage_Root/Camera_Main');
  if (!camera) throw new Error('the garage has lost its camera');
  const view = scene.createView();
  view.setCamera(camera);
  return view;
}
