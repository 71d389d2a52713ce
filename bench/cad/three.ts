// No set-up updates a matrix or sorts its draws, and none keeps an undo history.
//
// three:tuned    A Mesh for each part. Isolating hides only the siblings of the subassembly and of its ancestors.
// three:bvh      The same, and three-mesh-bvh picks: an ObjectBVH over the parts, and a MeshBVH for each shape.
// three:batched  A BatchedMesh for each material, with no culling, which is its quickest. It picks by an ObjectBVH.
import {
  BatchedMesh,
  BufferAttribute,
  BufferGeometry,
  type Intersection,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Object3D,
  Quaternion,
  Raycaster,
  Vector3,
} from 'three';
import { acceleratedRaycast, MeshBVH, ObjectBVH } from 'three-mesh-bvh';
import { makeDrawList, makeEye } from '../engines/three.ts';
import type { Vec3 } from '../worlds/rotation.ts';
import { type Assembly, MATERIALS, partsBelow, SHAPES, type Viewer, worldPositions } from './assembly.ts';

/** What `onBeforeRender` leaves for the renderer to draw. */
interface Batch {
  _multiDrawCount: number;
  _indirectTexture: { image: { data: Uint32Array } };
}

export const build = (assembly: Assembly, variant?: string): Viewer =>
  variant === 'batched' ? buildBatches(assembly) : buildTree(assembly, variant === 'bvh');

function makeStage(assembly: Assembly) {
  const geometries = SHAPES.map(({ positions, indices }) => {
    const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
    geometry.setIndex(new BufferAttribute(indices.slice(), 1)).computeBoundingBox();
    geometry.computeBoundingSphere();
    return geometry;
  });
  const raycaster = Object.assign(new Raycaster(), { firstHitOnly: true });
  const aim = (origin: Vec3, direction: Vec3): Raycaster => {
    raycaster.ray.origin.fromArray(origin);
    raycaster.ray.direction.fromArray(direction);
    return raycaster;
  };
  const materials = Array.from({ length: MATERIALS }, () => new MeshBasicMaterial());
  return { eye: makeEye(assembly), geometries, materials, aim };
}

function buildTree(assembly: Assembly, hasBvh: boolean): Viewer {
  const { eye, geometries, materials, aim } = makeStage(assembly);
  const objects: Object3D[] = [];
  for (const { parent, position, part } of assembly.nodes) {
    const object = part ? new Mesh(geometries[part.shape], materials[part.material]) : new Object3D();
    object.position.fromArray(position);
    if (part) object.quaternion.fromArray(part.quaternion);
    if (part && hasBvh) object.raycast = acceleratedRaycast;
    object.matrixAutoUpdate = false;
    object.updateMatrix();
    object.userData.node = objects.push(object) - 1;
    objects[parent]?.add(object);
  }
  objects[0].updateMatrixWorld(true);
  if (hasBvh) for (const geometry of geometries) geometry.boundsTree = new MeshBVH(geometry);
  // One for the whole, and one for each subassembly from when it is first picked in: an ObjectBVH ignores hidden parents.
  const bvhs = new Map<number, ObjectBVH>();

  const listDraws = makeDrawList(eye, objects[0], false);
  const hidden: Object3D[] = [];
  const showOnly = (kept: Object3D): void => {
    for (const object of hidden.splice(0)) object.visible = true;
    for (let at = kept; at.parent; at = at.parent)
      for (const each of at.parent.children) if (each !== at) hidden.push(each);
    for (const object of hidden) object.visible = false;
    listDraws(assembly.camera);
  };
  return {
    isolate: (node) => showOnly(objects[node]),
    showAll: () => showOnly(objects[0]),
    pick(origin, direction, within) {
      if (hasBvh && !bvhs.has(within)) bvhs.set(within, new ObjectBVH([objects[within]]));
      const raycaster = aim(origin, direction);
      const [hit] = bvhs.get(within)?.raycast(raycaster) ?? raycaster.intersectObject(objects[within]);
      return hit ? { node: hit.object.userData.node, distance: hit.distance } : null;
    },
    drawn: () => listDraws.list.opaque.map(({ object }) => object.userData.node),
  };
}

function buildBatches(assembly: Assembly): Viewer {
  const { eye, geometries, materials, aim } = makeStage(assembly);
  const { nodes } = assembly;
  const parts = partsBelow(assembly, 0);
  const centres = worldPositions(assembly);
  const total = (size: (shape: (typeof SHAPES)[0]) => number) => SHAPES.reduce((sum, shape) => sum + size(shape), 0);
  const [matrix, position, quaternion, one] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3(1, 1, 1)];
  // A batch has its parts depth first, so a subassembly is one run of instances in each.
  const batches = materials.map((material, index) => {
    const members = parts.filter((node) => nodes[node].part?.material === index);
    const room = [total(({ positions }) => positions.length / 3), total(({ indices }) => indices.length)];
    const mesh = new BatchedMesh(members.length, room[0], room[1], material);
    mesh.perObjectFrustumCulled = mesh.sortObjects = false;
    mesh.userData.members = members;
    const shapes = geometries.map((geometry) => mesh.addGeometry(geometry));
    for (const node of members) {
      const part = nodes[node].part as NonNullable<(typeof nodes)[0]['part']>;
      matrix.compose(position.fromArray(centres[node]), quaternion.fromArray(part.quaternion), one);
      mesh.setMatrixAt(mesh.addInstance(shapes[part.shape]), matrix);
    }
    return { mesh, members };
  });
  const bvh = new ObjectBVH(batches.map(({ mesh }) => mesh));
  const ends = Int32Array.from(nodes, (_, node) => node + 1);
  for (let node = nodes.length - 1; node > 0; node--)
    ends[nodes[node].parent] = Math.max(ends[nodes[node].parent], ends[node]);

  const showOnly = (top: number): void => {
    const end = ends[top];
    for (const { mesh, members } of batches) {
      for (let i = 0; i < members.length; i++) mesh.setVisibleAt(i, members[i] >= top && members[i] < end);
      mesh.onBeforeRender({} as never, null as never, eye.camera, mesh.geometry, mesh.material, null as never);
    }
  };
  return {
    isolate: showOnly,
    showAll: () => showOnly(0),
    pick(origin, direction) {
      const [hit]: Intersection[] = bvh.raycast(aim(origin, direction));
      return hit ? { node: hit.object.userData.members[hit.batchId as number], distance: hit.distance } : null;
    },
    drawn: () =>
      batches.flatMap(({ mesh, members }) => {
        const { _indirectTexture: texture, _multiDrawCount: count } = mesh as object as Batch;
        return Array.from(texture.image.data.subarray(0, count), (instance) => members[instance]);
      }),
  };
}
