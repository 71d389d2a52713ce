// One InstancedMesh2 per mesh.
// ez:bvh     Culls with its BVH.
// ez:linear  Culls without it.
// ez:split   Keeps what stands still in batches with a BVH, and what moves in a second, linear set.
//
// It has no hierarchy, so the adapter does what an expert would: an unrendered Object3D tree whose
// moved subtrees are copied in with setMatrixAt. A flat world needs no such tree. Instances are floats, so
// the root's position goes to the batches.
import { InstancedMesh2 } from '@three.ez/instanced-mesh';
import { Object3D, Quaternion, type WebGLRenderer } from 'three';
import { subtrees } from '../worlds/motion.ts';
import { MATERIALS, type World } from '../worlds/world.ts';
import type { Engine } from './engine.ts';
import { makeStage, place } from './three.ts';

// Enough of a renderer for a batch to make its index buffer.
const renderer = {
  getContext: () => ({ createBuffer() {}, bindBuffer() {}, bufferData() {} }),
} as unknown as WebGLRenderer;

export function build(world: World, variant?: string): Engine {
  const { camera, geometries, materials, look, cast } = makeStage(world);
  const flat = world.parent.every((parent) => parent <= 0);
  const capacity = new Int32Array(world.meshCount);
  for (const mesh of world.mesh) if (mesh >= 0) capacity[mesh]++;
  const makeBatches = () =>
    geometries.map((geometry, m) => {
      const batch = new InstancedMesh2(geometry.clone(), materials[m % MATERIALS], { capacity: capacity[m], renderer });
      batch.position.fromArray(world.position);
      batch.updateMatrixWorld();
      return batch;
    });
  const batches = makeBatches();
  const batchOf = world.mesh.slice();
  const slotOf = new Int32Array(world.count);
  const objects: Object3D[] = [];
  const scratch = new Object3D();
  // A bare quaternion skips Object3D's sync to Euler angles.
  const rotation = new Quaternion();
  let dirty: Object3D[] = [];

  function create(i: number): void {
    const object = flat ? scratch : new Object3D();
    place(object, world, i);
    if (i === 0) object.position.set(0, 0, 0);
    if (!flat) {
      objects[i] = object;
      // The tree is never rendered, so this field is free to hold the node, at no cost in memory.
      object.renderOrder = i;
      object.matrixAutoUpdate = false;
      object.updateMatrix();
      if (i > 0) objects[world.parent[i]].add(object);
      object.updateMatrixWorld();
    }
    if (world.mesh[i] >= 0) insert(i);
  }

  function insert(i: number): void {
    batches[batchOf[i]].addInstances(1, (instance, slot) => {
      slotOf[i] = slot;
      if (flat) place(instance, world, i);
      else objects[i].matrixWorld.decompose(instance.position, instance.quaternion, instance.scale);
    });
  }

  function refresh(object: Object3D): void {
    const i = object.renderOrder;
    object.matrixWorld.multiplyMatrices((object.parent as Object3D).matrixWorld, object.matrix);
    object.matrixWorldNeedsUpdate = false;
    if (batchOf[i] >= 0) batches[batchOf[i]].setMatrixAt(slotOf[i], object.matrixWorld);
    for (let c = 0; c < object.children.length; c++) refresh(object.children[c]);
  }

  for (let i = 0; i < world.count; i++) create(i);
  if (variant !== 'linear') for (const batch of batches) batch.computeBVH({ margin: variant === 'bvh' ? 0.5 : 0 });
  if (variant === 'split') batches.push(...makeBatches());

  return {
    willMove(nodes) {
      if (variant !== 'split') return;
      for (const i of subtrees(world, nodes)) {
        if (world.mesh[i] < 0 || batchOf[i] !== world.mesh[i]) continue;
        batches[batchOf[i]].removeInstances(slotOf[i]);
        batchOf[i] += world.meshCount;
        insert(i);
      }
    },
    move(nodes, p, q) {
      for (let k = 0; k < nodes.length; k++) {
        const i = nodes[k];
        const object = flat ? scratch : objects[i];
        object.position.set(p[k * 3], p[k * 3 + 1], p[k * 3 + 2]);
        rotation.set(q[k * 4], q[k * 4 + 1], q[k * 4 + 2], q[k * 4 + 3]);
        if (flat) {
          object.scale.fromArray(world.scale, i * 3);
          batches[batchOf[i]].setMatrixAt(slotOf[i], object.matrix.compose(object.position, rotation, object.scale));
        } else {
          object.matrix.compose(object.position, rotation, object.scale);
          object.matrixWorldNeedsUpdate = true;
          dirty.push(object);
        }
      }
    },
    frame(pose) {
      for (const object of dirty) if (object.matrixWorldNeedsUpdate) refresh(object);
      dirty = [];
      look(pose);
      let visible = 0;
      for (const batch of batches) {
        batch.performFrustumCulling(camera);
        visible += batch.count;
      }
      return visible;
    },
    raycast: variant === 'linear' ? undefined : (origin, direction) => cast(batches, origin, direction),
    replace(nodes) {
      for (const i of nodes) {
        batches[batchOf[i]].removeInstances(slotOf[i]);
        objects[i]?.removeFromParent();
        create(i);
      }
    },
  };
}
