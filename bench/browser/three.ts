// All use WebGLRenderer with MeshBasicMaterial, update no matrix by themselves, and recompute only moved subtrees.
//
// three:tuned      A Mesh for each node.
// three:batched    A BatchedMesh for each material, culled by instance, unsorted.
// three:instanced  An InstancedMesh for each mesh. It cannot cull, so the GPU is given the whole world.
// ez:split         InstancedMesh2, with what stands still in a BVH and what moves in a linear set.
// ez:linear        InstancedMesh2 with no BVH.
//
// The last four have no hierarchy, so they are fed from a tree that is not rendered.
import { InstancedMesh2 } from '@three.ez/instanced-mesh';
import {
  BatchedMesh,
  type BufferGeometry,
  DynamicDrawUsage,
  InstancedMesh,
  type Material,
  type Matrix4,
  Mesh,
  Object3D,
  Quaternion,
  Scene,
  WebGLRenderer,
} from 'three';
import { makeStage, place } from '../engines/three.ts';
import { subtrees } from '../worlds/motion.ts';
import { MATERIALS, MESHES, type World } from '../worlds/world.ts';
import { COLORS, type CreatePainter, type Painter } from './painter.ts';

interface Parts {
  world: World;
  scene: Scene;
  renderer: WebGLRenderer;
  geometries: BufferGeometry[];
  materials: Material[];
  /** By node, with their world matrices. */
  objects: Object3D[];
  /** The nodes of each mesh. */
  nodesOf: number[][];
}

/** Holds a copy of each mesh node's world matrix. */
interface Instances {
  willMove?(nodes: Int32Array): void;
  set(node: number, matrix: Matrix4): void;
}

function batched({ world, scene, geometries, materials, objects, nodesOf }: Parts): Instances {
  const ids = new Int32Array(world.count);
  const batches = materials.map((material, m) => {
    const meshes = nodesOf.map((_, mesh) => mesh).filter((mesh) => mesh % MATERIALS === m);
    const count = meshes.reduce((sum, mesh) => sum + nodesOf[mesh].length, 1);
    const batch = new BatchedMesh(count, meshes.length * 24, meshes.length * 36, material);
    batch.sortObjects = batch.frustumCulled = batch.matrixAutoUpdate = false;
    for (const mesh of meshes) {
      const geometry = batch.addGeometry(geometries[mesh]);
      for (const node of nodesOf[mesh]) {
        ids[node] = batch.addInstance(geometry);
        batch.setMatrixAt(ids[node], objects[node].matrixWorld);
      }
    }
    scene.add(batch);
    return batch;
  });
  return { set: (node, matrix) => batches[world.material[node]].setMatrixAt(ids[node], matrix) };
}

function instanced({ world, scene, geometries, materials, objects, nodesOf }: Parts): Instances {
  const ids = new Int32Array(world.count);
  const batches = nodesOf.map((nodes, mesh) => {
    const batch = new InstancedMesh(geometries[mesh], materials[mesh % MATERIALS], nodes.length);
    batch.frustumCulled = batch.matrixAutoUpdate = false;
    batch.instanceMatrix.setUsage(DynamicDrawUsage);
    scene.add(batch);
    return batch;
  });
  /** What moves goes first, so that one short range of each buffer is sent. */
  function layOut(moving: Set<number>): number[] {
    return nodesOf.map((nodes, mesh) => {
      const sorted = nodes.toSorted((a, b) => +moving.has(b) - +moving.has(a));
      for (const [id, node] of sorted.entries()) {
        ids[node] = id;
        batches[mesh].setMatrixAt(id, objects[node].matrixWorld);
      }
      batches[mesh].instanceMatrix.addUpdateRange(0, nodes.length * 16);
      batches[mesh].instanceMatrix.needsUpdate = true;
      return nodes.filter((node) => moving.has(node)).length;
    });
  }
  let movingCounts = layOut(new Set());
  return {
    willMove(nodes) {
      movingCounts = layOut(new Set(nodes));
    },
    set(node, matrix) {
      const mesh = world.mesh[node];
      const { instanceMatrix } = batches[mesh];
      batches[mesh].setMatrixAt(ids[node], matrix);
      if (instanceMatrix.updateRanges.length > 0) return;
      instanceMatrix.addUpdateRange(0, movingCounts[mesh] * 16);
      instanceMatrix.needsUpdate = true;
    },
  };
}

function split({ world, scene, renderer, geometries, materials, objects, nodesOf }: Parts, hasBvh = true): Instances {
  const ids = new Int32Array(world.count);
  const batchOf: InstancedMesh2[] = [];
  function addBatch(mesh: number, nodes: number[]): InstancedMesh2 {
    const options = { capacity: nodes.length, renderer };
    const batch = new InstancedMesh2(geometries[mesh].clone(), materials[mesh % MATERIALS], options);
    batch.matrixAutoUpdate = false;
    batch.addInstances(nodes.length, (instance, id) => {
      objects[nodes[id]].matrixWorld.decompose(instance.position, instance.quaternion, instance.scale);
      batchOf[nodes[id]] = batch;
      ids[nodes[id]] = id;
    });
    scene.add(batch);
    return batch;
  }
  for (const [mesh, nodes] of nodesOf.entries()) {
    const batch = nodes.length > 0 ? addBatch(mesh, nodes) : null;
    if (hasBvh) batch?.computeBVH();
  }
  return {
    willMove(moving) {
      const moves = new Set(moving);
      for (const [mesh, all] of nodesOf.entries()) {
        const nodes = all.filter((node) => moves.has(node));
        for (const node of nodes) batchOf[node].removeInstances(ids[node]);
        if (nodes.length > 0) addBatch(mesh, nodes);
      }
    },
    set: (node, matrix) => batchOf[node].setMatrixAt(ids[node], matrix),
  };
}

const linear = (parts: Parts): Instances => ({ set: split(parts, false).set });

const INSTANCERS = { tuned: null, batched, instanced, split, linear };

export function reportsOf(renderer: WebGLRenderer): Pick<Painter, 'finish' | 'counts'> {
  const gl = renderer.getContext();
  const pixel = new Uint8Array(4);
  return {
    finish: async () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel),
    counts: () => ({ draws: renderer.info.render.calls, triangles: renderer.info.render.triangles }),
  };
}

export const three =
  (variant: keyof typeof INSTANCERS): CreatePainter =>
  async (world, canvas) => {
    const instancer = INSTANCERS[variant];
    const { camera, geometries, materials, look } = makeStage(world);
    for (const [m, material] of materials.entries()) material.color.setRGB(...COLORS[m]);
    const renderer = new WebGLRenderer({ canvas, antialias: false });
    // Nothing is blended, and the list keeps the tree's order.
    renderer.sortObjects = instancer === null;
    const scene = new Scene();
    scene.matrixWorldAutoUpdate = false;

    const objects: Object3D[] = [];
    const nodesOf = Array.from({ length: MESHES }, (): number[] => []);
    for (let i = 0; i < world.count; i++) {
      const mesh = world.mesh[i];
      const object = mesh < 0 || instancer ? new Object3D() : new Mesh(geometries[mesh], materials[mesh % MATERIALS]);
      objects[i] = object;
      nodesOf[mesh]?.push(i);
      place(object, world, i);
      // A tree that is never rendered has this field free, to hold the node.
      if (instancer) object.renderOrder = i;
      object.matrixAutoUpdate = false;
      object.updateMatrix();
      if (i > 0) objects[world.parent[i]].add(object);
    }
    objects[0].updateMatrixWorld();
    const instances = instancer?.({ world, scene, renderer, geometries, materials, objects, nodesOf });
    if (!instances) scene.add(objects[0]);

    function refresh(object: Object3D): void {
      object.matrixWorld.multiplyMatrices((object.parent as Object3D).matrixWorld, object.matrix);
      object.matrixWorldNeedsUpdate = false;
      if (instances && world.mesh[object.renderOrder] >= 0) instances.set(object.renderOrder, object.matrixWorld);
      for (let c = 0; c < object.children.length; c++) refresh(object.children[c]);
    }
    // A bare quaternion skips Object3D's sync to Euler angles.
    const rotation = new Quaternion();
    const dirty: Object3D[] = [];

    return {
      willMove: (nodes) => instances?.willMove?.(subtrees(world, nodes)),
      move({ nodes, positions, quaternions }) {
        for (let k = 0; k < nodes.length; k++) {
          const object = objects[nodes[k]];
          object.position.fromArray(positions, k * 3);
          object.matrix.compose(object.position, rotation.fromArray(quaternions, k * 4), object.scale);
          object.matrixWorldNeedsUpdate = true;
          dirty.push(object);
        }
      },
      draw(pose) {
        // Ancestors come first, and clear the flags below them.
        for (const object of dirty) if (object.matrixWorldNeedsUpdate) refresh(object);
        dirty.length = 0;
        look(pose);
        renderer.render(scene, camera);
      },
      ...reportsOf(renderer),
      dispose: () => renderer.dispose(),
    };
  };
