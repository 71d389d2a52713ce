// A car in a garage. Moving it refreshes six world matrices and five bounds, and nothing that stands still.
import { cylinderGeometry, Scene, sphereGeometry } from 'helio-scene';
import { addCar } from './car.ts';
import { box, model, type Triple } from './parts.ts';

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
  const shade = cylinderGeometry({ radius: 0.35, radiusTop: 0.05, height: 0.25 });
  const mesh = model(
    scene,
    [{ shape: shade, at: [0, 0.15, 0], color: [0.03, 0.2, 0.1] }, box([0.02, 0.7, 0.02], [0, 0.55, 0], [0, 0, 0])],
    [{ shape: sphereGeometry({ radius: 0.1 }), at: [0, 0, 0], color: [1, 0.9, 0.6] }],
  );
  const light = { type: 'point', color: [1, 0.9, 0.7], intensity: 60, range: 10 } as const;
  scene.createNode({ name: 'Lamp_L', parent: lamps, mesh, light, position: [-1.6, 2.7, 0] });
  scene.createNode({ name: 'Lamp_R', parent: lamps, mesh, light, position: [1.6, 2.7, 0] });

  addCar(scene, root, [0, 0], [0.02, 0.15, 0.7]);
  const camera = scene.createNode({ name: 'Camera_Main', parent: root, position: [3.2, 2, 6], camera: { fovY: 0.8 } });
  scene.lookAt(camera, [0, 1.2, 0]);
  scene.createNode({ name: 'Reflection_Probe', parent: root, position: [0, 1.6, 0] });
  return scene;
}
