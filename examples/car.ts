import type { NodeHandle, Scene } from 'helio-scene';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { cylinderGeometry } from 'helio-scene/shapes';
import { box, model, pillow, primitive, type Triple } from './parts.ts';

/** How far `Car_Rig` is above the road. */
export const RIDE_HEIGHT = 0.8;

const WHEELS: Record<string, Triple> = {
  Wheel_FL: [-0.8, -0.45, 1.2],
  Wheel_FR: [0.8, -0.45, 1.2],
  Wheel_RL: [-0.8, -0.45, -1.2],
  Wheel_RR: [0.8, -0.45, -1.2],
};

/** Adds `Car_Rig`, facing +Z, with a body and four wheels that share one mesh. */
export function addCar(scene: Scene, parent: NodeHandle, [x, z]: [number, number], paint: Triple): NodeHandle {
  const car = scene.createNode({ name: 'Car_Rig', parent, position: [x, RIDE_HEIGHT, z] });
  const dark: Triple = [0.015, 0.015, 0.02];
  const body = [
    pillow([1.76, 0.64, 4.06], 0.35, [0, -0.17, 0], paint),
    pillow([1.48, 1, 2.2], 0.4, [0, 0.1, -0.3], [0.02, 0.035, 0.05]),
    pillow([1.32, 0.24, 1.84], 0.45, [0, 0.53, -0.3], paint),
    pillow([1.52, 1.02, 0.14], 0.4, [0, 0.1, -0.35], paint),
    pillow([1.72, 0.16, 4.12], 0.25, [0, -0.42, 0], dark),
    box([0.7, 0.16, 0.1], [0, -0.14, 2], dark),
    box([1.2, 0.12, 0.1], [0, -0.12, -2], [1, 0.05, 0.02]),
  ];
  const bodyMesh = scene.meshes.create({ primitives: [primitive(scene, body, { metallic: 0.6, roughness: 0.14 })] });
  // Without the hint, the parts would move to the dynamic index by themselves, on their first move.
  const part = { parent: car, mobility: 'dynamic' } as const;
  scene.createNode({ ...part, name: 'Body', mesh: bodyMesh });

  const mesh = model(scene, [
    { shape: cylinderGeometry({ radius: 0.35, height: 0.26 }), at: [0, 0, 0], color: dark },
    { shape: cylinderGeometry({ radius: 0.2, height: 0.28 }), at: [0, 0, 0], color: [0.7, 0.7, 0.72] },
  ]);
  const quaternion = quaternionFromAxisAngle([0, 0, 1], Math.PI / 2);
  for (const [name, position] of Object.entries(WHEELS)) {
    scene.createNode({ ...part, name, mesh, position, quaternion });
  }
  return car;
}
