// Babylon Lite, with thin instances for each mesh. They are fed from a tree of its TransformNodes, which is in no scene.
//
// lite:culled     With its frustum culling of instances on the GPU.
// lite:instanced  Without, so the GPU is given the whole world.
//
// It is left-handed as it comes, so the world is mirrored in Z on its way in.
import * as lite from '@babylonjs/lite';
import { subtrees } from '../worlds/motion.ts';
import { rotate } from '../worlds/rotation.ts';
import { MATERIALS, type World } from '../worlds/world.ts';
import { COLORS, type CreatePainter } from './painter.ts';

const BOX_TRIANGLES = 12;

/** Its standard material takes colours as they are shown. All of ours are above the curve's straight part. */
const shown = (linear: number): number => 1.055 * linear ** (1 / 2.4) - 0.055;

function makeTree({ count, parent, position, quaternion, scale }: World): lite.TransformNode[] {
  const tree: lite.TransformNode[] = [];
  for (let i = 0; i < count; i++) {
    tree[i] = lite.createTransformNode('');
    setPose(tree[i], position, quaternion, i);
    tree[i].scaling.set(scale[i * 3], scale[i * 3 + 1], scale[i * 3 + 2]);
    if (i > 0) tree[i].parent = tree[parent[i]];
  }
  return tree;
}

function setPose(node: lite.TransformNode, p: Float64Array, q: Float32Array, k: number): void {
  node.position.set(p[k * 3], p[k * 3 + 1], -p[k * 3 + 2]);
  node.rotationQuaternion.set(-q[k * 4], -q[k * 4 + 1], q[k * 4 + 2], q[k * 4 + 3]);
}

export const babylonLite =
  (isCulled: boolean): CreatePainter =>
  async (world, canvas) => {
    const engine = await lite.createEngine(canvas, { msaaSamples: 1 });
    const scene = lite.createSceneContext(engine);
    const { fovY, near, far } = world.camera;
    const camera = lite.createFreeCamera({ x: 0, y: 0, z: 0 }, { x: 0, y: 0, z: 1 });
    scene.camera = Object.assign(camera, { fov: fovY, nearPlane: near, farPlane: far });
    scene.clearColor = { r: 0, g: 0, b: 0, a: 1 };
    const materials = COLORS.map((color) =>
      Object.assign(lite.createStandardMaterial(), { disableLighting: true, emissiveColor: color.map(shown) }),
    );

    const tree = makeTree(world);
    const nodesOf = Array.from({ length: world.meshCount }, (): number[] => []);
    for (let i = 0; i < world.count; i++) nodesOf[world.mesh[i]]?.push(i);
    const meshes = nodesOf.map((nodes, m) => {
      const mesh = lite.createBox(engine, 1);
      mesh.material = materials[m % MATERIALS];
      if (nodes.length === 0) return mesh;
      lite.setThinInstances(mesh, new Float32Array(nodes.length * 16), nodes.length);
      if (isCulled) lite.enableThinInstanceGpuCulling(mesh);
      lite.addToScene(scene, mesh);
      return mesh;
    });

    const slots = new Int32Array(world.count);
    const send = (node: number) =>
      lite.setThinInstanceMatrix(meshes[world.mesh[node]], slots[node], tree[node].worldMatrix);
    let moving: Int32Array = new Int32Array(0);
    /** What moves goes first, so that one short range of each buffer is sent. */
    function willMove(movers: Int32Array): void {
      moving = subtrees(world, movers).filter((node) => world.mesh[node] >= 0);
      const moves = new Set(moving);
      for (const nodes of nodesOf) {
        for (const [slot, node] of nodes.toSorted((a, b) => +moves.has(b) - +moves.has(a)).entries()) {
          slots[node] = slot;
          send(node);
        }
      }
    }
    willMove(moving);
    await lite.registerScene(scene);

    return {
      willMove,
      move({ nodes, positions, quaternions }) {
        for (let k = 0; k < nodes.length; k++) setPose(tree[nodes[k]], positions, quaternions, k);
        for (let k = 0; k < moving.length; k++) send(moving[k]);
      },
      draw({ position: [x, y, z], quaternion }) {
        const ahead = rotate(quaternion, [0, 0, -1]);
        camera.position.set(x, y, -z);
        camera.target.set(x + ahead[0], y + ahead[1], -z - ahead[2]);
        lite.renderFrame(engine, 0);
      },
      finish: () => lite.waitForGpuIdle(engine),
      counts: () => ({
        draws: engine.drawCallCount,
        // What the GPU keeps is not read back.
        triangles: isCulled ? Number.NaN : nodesOf.flat().length * BOX_TRIANGLES,
      }),
      dispose() {
        lite.disposeScene(scene);
        lite.disposeEngine(engine);
      },
    };
  };
