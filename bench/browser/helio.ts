// helio      As it comes: one setter call per node, no hints, and the renderer's own choice of path.
// helio:cpu  The same, culled on the CPU.
import { boxGeometry, Scene } from 'helio-scene';
import { createRenderer } from 'helio-scene/webgpu';
import { MATERIALS, MESHES } from '../worlds/world.ts';
import { COLORS, type CreatePainter } from './painter.ts';

export const helio =
  (culling: 'auto' | 'cpu'): CreatePainter =>
  async (world, canvas, isRehearsal) => {
    const scene = new Scene();
    const view = scene.createView();
    const materials = COLORS.map((baseColor) => scene.materials.create({ baseColor, unlit: true }));
    const meshes = Array.from({ length: MESHES }, (_, m) => {
      const geometry = scene.geometries.create(boxGeometry());
      return scene.meshes.create({ primitives: [{ geometry, material: materials[m % MATERIALS] }] });
    });
    const handles = new Int32Array(world.count);
    for (let i = 0; i < world.count; i++) {
      handles[i] = scene.createNode({
        parent: i > 0 ? handles[world.parent[i]] : null,
        mesh: meshes[world.mesh[i]],
        position: world.position.subarray(i * 3, i * 3 + 3),
        quaternion: world.quaternion.subarray(i * 4, i * 4 + 4),
        scale: world.scale.subarray(i * 3, i * 3 + 3),
      });
    }
    // A rehearsal is too small for 'auto' to take the path that it takes in a large world.
    const renderer = await createRenderer({
      canvas,
      antialias: false,
      culling: isRehearsal && culling === 'auto' ? 'gpu' : culling,
    });
    view.setCamera(world.camera);
    await renderer.prepare(view);
    const position = new Float64Array(3);
    const quaternion = new Float64Array(4);

    return {
      willMove() {},
      move({ nodes, positions, quaternions }) {
        for (let k = 0; k < nodes.length; k++) {
          for (let i = 0; i < 3; i++) position[i] = positions[k * 3 + i];
          for (let i = 0; i < 4; i++) quaternion[i] = quaternions[k * 4 + i];
          scene.setPosition(handles[nodes[k]], position);
          scene.setQuaternion(handles[nodes[k]], quaternion);
        }
      },
      draw(camera) {
        view.setCamera({ ...world.camera, ...camera });
        scene.update();
        renderer.render(view);
      },
      finish: () => renderer.device.queue.onSubmittedWorkDone(),
      counts: () => ({ draws: renderer.stats.drawCount, triangles: renderer.stats.triangleCount }),
      dispose() {
        renderer.dispose();
        scene.dispose();
      },
    };
  };
