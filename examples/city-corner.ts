// A shop, a car and 80 lamps: shared meshes, a chunk, levels of detail, glass and lights in one small scene.

import { type NodeHandle, Scene } from 'helio-scene';
import { chunksOf } from 'helio-scene/chunks';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { addCar } from './car.ts';
import { lampMesh, shopMesh, signMesh, streetMesh } from './city-props.ts';
import { SUN } from './dusk.ts';
import { box, model, primitive } from './parts.ts';

const LAMP_HEIGHT = 4;

export function buildCityCorner(): Scene {
  const scene = new Scene();
  const root = scene.createNode({ name: 'CityBlock_Root' });
  scene.createNode({ name: 'Street_A', parent: root, mesh: streetMesh(scene) });
  addShop(scene, root);
  addHeadlights(scene, addCar(scene, root, [-2.4, -1.5], [0.9, 0.45, 0.02]));
  addLamps(scene, root);

  const camera = scene.createNode({
    name: 'Camera_Main',
    parent: root,
    position: [7.5, 5.4, 12.5],
    camera: { fovY: 0.78 },
  });
  scene.lookAt(camera, [-9.5, 4.2, -11]);
  const sunlight = { type: 'directional', color: [1, 0.52, 0.25], intensity: 3, castShadow: true } as const;
  const sun = scene.createNode({ name: 'SunLight', parent: root, position: SUN, light: sunlight });
  scene.lookAt(sun, [0, 0, 0]);
  return scene;
}

/** Through `Camera_Main`. The streets run on for 400 m, and shadows are sharper if they need not follow. */
export function viewCityCorner(scene: Scene) {
  const camera = scene.find('CityBlock_Root/Camera_Main');
  if (!camera) throw new Error('the city corner has lost its camera');
  const view = scene.createView({ shadowDistance: 150 });
  view.setCamera(camera);
  return view;
}

function addShop(scene: Scene, root: NodeHandle): void {
  const shop = scene.createNode({ name: 'Shop_Group', parent: root, position: [-15, 0, -15] });
  // A chunk is culled as a whole before any of its nodes is looked at.
  chunksOf(scene).set(shop, {});
  scene.createNode({ name: 'Building', parent: shop, mesh: shopMesh(scene) });
  scene.createNode({ name: 'Sign_Neon', parent: shop, position: [0, 4.45, 7], mesh: signMesh(scene) });
  const glass = { baseColor: [0.25, 0.7, 0.9, 0.45], alphaMode: 'blend', roughness: 0.08 } as const;
  // The door and the sides of its porch, far to near as the camera sees them.
  const panes = [
    box([0.04, 2.7, 1.3], [-1.5, 0, 0.5], [1, 1, 1]),
    box([0.04, 2.7, 1.3], [1.5, 0, 0.5], [1, 1, 1]),
    ...[-0.76, 0.76].map((x) => box([1.46, 2.7, 0.04], [x, 0, 1.15], [1, 1, 1])),
  ];
  const door = scene.meshes.create({ primitives: [primitive(scene, panes, glass)] });
  scene.createNode({ name: 'Glass_Door', parent: shop, position: [0, 1.5, 6.2], mesh: door });
}

function addHeadlights(scene: Scene, car: NodeHandle): void {
  const headlight = {
    parent: car,
    mobility: 'dynamic',
    mesh: model(scene, [], [box([0.36, 0.18, 0.06], [0, 0, 0], [1, 0.97, 0.85])]),
    light: { type: 'spot', color: [1, 0.92, 0.75], intensity: 260, range: 30, innerAngle: 0.3, outerAngle: 0.5 },
    // A light shines down its −Z, and the car faces +Z.
    quaternion: quaternionFromAxisAngle([0, 1, 0], Math.PI),
  } as const;
  scene.createNode({ ...headlight, name: 'Headlight_L', position: [-0.6, -0.1, 2] });
  scene.createNode({ ...headlight, name: 'Headlight_R', position: [0.6, -0.1, 2] });
}

/** Ten along each of the eight kerbs that meet at the crossing. */
function addLamps(scene: Scene, root: NodeHandle): void {
  const parent = scene.createNode({ name: 'Lamp_Group', parent: root });
  const mesh = lampMesh(scene, LAMP_HEIGHT);
  const light = { type: 'point', color: [1, 0.72, 0.4], intensity: 60, range: 12, castShadow: true } as const;
  for (let i = 0; i < 80; i++) {
    const across = i & 1 ? 5.6 : -5.6;
    const along = (i & 2 ? 1 : -1) * (16 + (i >> 3) * 9);
    const position = i & 4 ? [along, LAMP_HEIGHT, across] : [across, LAMP_HEIGHT, along];
    scene.createNode({ name: `Lamp_${i}`, parent, mesh, light, position });
  }
}
