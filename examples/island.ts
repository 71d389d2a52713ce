// An island and three rocks. They share one mesh and take their colours per node, so they are one draw.
import { Scene } from 'helio-scene';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { planeGeometry } from 'helio-scene/shapes';

export const ISLAND_SEA = [0.05, 0.05, 0.1];

export function buildIsland(): Scene {
  const scene = new Scene();
  const geometry = scene.geometries.create(planeGeometry({ width: 1.6, depth: 1.6 }));
  const material = scene.materials.create({ unlit: true, doubleSided: true });
  const mesh = scene.meshes.create({ primitives: [{ geometry, material }] });

  const root = scene.createNode({ name: 'root' });
  const quarterTurn = quaternionFromAxisAngle([0, 1, 0], Math.PI / 2);
  const island = scene.createNode({ name: 'island', parent: root, mesh, quaternion: quarterTurn, color: [1, 0, 0] });
  const rock = { name: 'rock', parent: island, mesh, scale: [0.5, 0.5, 0.5], color: [0, 1, 0] };
  scene.createNode({ ...rock, position: [2, 0, 0] });
  scene.createNode({ ...rock, position: [-2, 0, 1] });
  scene.createNode({ ...rock, position: [0, 0, -3] });
  return scene;
}

/** From below, with +X to the right and +Z up, across 8 × 8 metres. */
export function viewIsland(scene: Scene) {
  const view = scene.createView();
  const quaternion = quaternionFromAxisAngle([1, 0, 0], Math.PI / 2);
  view.setCamera({ projection: 'orthographic', position: [0, -1, 0], quaternion, height: 8, near: 0, far: 2 });
  return view;
}
