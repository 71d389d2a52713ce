// Both draw one tree with a Mesh for each node, through WebGLRenderer with MeshBasicMaterial, and tune nothing.
//
// three        As it comes.
// bridge       The tree after `fromThree`, moved by one setter call of helio's per node.
// bridge:pull  The same, moved as the application did before, with an `object.pull` for each object that it moved.
import { fromThree } from 'helio-scene/three';
import { Mesh, Object3D, Scene, WebGLRenderer } from 'three';
import { makeStage, place } from '../engines/three.ts';
import type { Poses } from '../worlds/motion.ts';
import { MATERIALS } from '../worlds/world.ts';
import { COLORS, type CreatePainter } from './painter.ts';
import { reportsOf } from './three.ts';

export const application =
  (way: 'plain' | 'setters' | 'pull'): CreatePainter =>
  async (world, canvas) => {
    const { camera, geometries, materials, look } = makeStage(world);
    for (const [m, material] of materials.entries()) material.color.setRGB(...COLORS[m]);
    const renderer = new WebGLRenderer({ canvas, antialias: false });
    const scene = new Scene();
    const objects: Object3D[] = [];
    for (let i = 0; i < world.count; i++) {
      const mesh = world.mesh[i];
      objects[i] = mesh < 0 ? new Object3D() : new Mesh(geometries[mesh], materials[mesh % MATERIALS]);
      place(objects[i], world, i);
      (i > 0 ? objects[world.parent[i]] : scene).add(objects[i]);
    }
    const bridge = way === 'plain' ? null : fromThree(objects[0]).object;
    const handles = Int32Array.from(objects, (object) => bridge?.nodeOf(object) ?? 0);
    const position = new Float64Array(3);
    const quaternion = new Float64Array(4);

    function moveObjects({ nodes, positions, quaternions }: Poses): void {
      for (let k = 0; k < nodes.length; k++) {
        const object = objects[nodes[k]];
        object.position.fromArray(positions, k * 3);
        object.quaternion.fromArray(quaternions, k * 4);
        bridge?.pull(object);
      }
    }
    function moveNodes({ nodes, positions, quaternions }: Poses): void {
      for (let k = 0; k < nodes.length; k++) {
        for (let i = 0; i < 3; i++) position[i] = positions[k * 3 + i];
        for (let i = 0; i < 4; i++) quaternion[i] = quaternions[k * 4 + i];
        bridge?.scene.setPosition(handles[nodes[k]], position);
        bridge?.scene.setQuaternion(handles[nodes[k]], quaternion);
      }
    }

    return {
      ...reportsOf(renderer),
      willMove() {},
      move: way === 'setters' ? moveNodes : moveObjects,
      draw(pose) {
        look(pose);
        renderer.render(scene, camera);
      },
      dispose() {
        bridge?.scene.dispose();
        renderer.dispose();
      },
    };
  };
