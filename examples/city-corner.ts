// A shop, a car and 80 lamps: shared meshes, a chunk, levels of detail, glass and lights in one small scene.
import { type NodeHandle, quaternionFromAxisAngle, Scene } from 'helio-scene';
import { addCar } from './car.ts';
import { lampMesh, shopMesh, signMesh, streetMesh } from './city-props.ts';
import { box, model, primitive } from './parts.ts';

export const CITY_SKY = [0.02, 0.035, 0.1];

const LAMP_HEIGHT = 4;

export function buildCityCorner(): Scene {
  const scene = new Scene();
  const root = scene.createNode({ name: 'CityBlock_Root' });
  scene.createNode({ name: 'Street_A', parent: root, mesh: streetMesh(scene) });
  addShop(scene, root);
  addHeadlights(scene, addCar(scene, root, [-2.4, 0], [0.9, 0.45, 0.02]));
  addLamps(scene, root);

  const camera = scene.createNode({
    name: 'Camera_Main',
    parent: root,
    position: [10.5, 7, 17],
    camera: { fovY: 0.72 },
  });
  scene.lookAt(camera, [-9, 4.6, -11]);
  const sunlight = { type: 'directional', color: [1, 0.85, 0.7], intensity: 2, castShadow: true } as const;
  const sun = scene.createNode({ name: 'SunLight', parent: root, position: [16, 86, 48], light: sunlight });
  scene.lookAt(sun, [0, 0, 0]);
  return scene;
}

function addShop(scene: Scene, root: NodeHandle): void {
  const shop = scene.createNode({ name: 'Shop_Group', parent: root, position: [-15, 0, -15] });
  // A chunk is culled as a whole before any of its nodes is looked at.
  scene.chunks.set(shop, {});
  scene.createNode({ name: 'Building', parent: shop, mesh: shopMesh(scene) });
  scene.createNode({ name: 'Sign_Neon', parent: shop, position: [0, 4.45, 7], mesh: signMesh(scene) });
  const glass = { baseColor: [0.2, 0.6, 0.9, 0.5], alphaMode: 'blend', roughness: 0.1 } as const;
  const door = scene.meshes.create({
    primitives: [primitive(scene, [box([1.8, 2.7, 0.04], [0, 0, 0], [1, 1, 1])], glass)],
  });
  scene.createNode({ name: 'Glass_Door', parent: shop, position: [0, 1.5, 6.2], mesh: door });
}

function addHeadlights(scene: Scene, car: NodeHandle): void {
  const headlight = {
    parent: car,
    mobility: 'dynamic',
    mesh: model(scene, [], [box([0.36, 0.18, 0.06], [0, 0, 0], [1, 0.97, 0.85])]),
    light: { type: 'spot', intensity: 800, range: 30, innerAngle: 0.3, outerAngle: 0.5 },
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
  const light = { type: 'point', color: [1, 0.8, 0.5], intensity: 120, range: 12, castShadow: true } as const;
  for (let i = 0; i < 80; i++) {
    const across = i & 1 ? 5.6 : -5.6;
    const along = (i & 2 ? 1 : -1) * (16 + (i >> 3) * 9);
    const position = i & 4 ? [along, LAMP_HEIGHT, across] : [across, LAMP_HEIGHT, along];
    scene.createNode({ name: `Lamp_${i}`, parent, mesh, light, position });
  }
}
