// three        As it comes: WebGLRenderer.render up to the sorted render list.
// three:tuned  No automatic matrix updates. Only moved subtrees are recomputed, and moves compose
//              straight into .matrix, which skips the sync from quaternion to Euler angles.
import {
  BoxGeometry,
  type BufferGeometry,
  type Camera,
  Frustum,
  type Material,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Object3D,
  ObjectLoader,
  PerspectiveCamera,
  Quaternion,
  Raycaster,
  type Sphere,
  Vector4,
} from 'three';
import { WebGLRenderList } from 'three/src/renderers/webgl/WebGLRenderLists.js';
import type { Vec3 } from '../worlds/rotation.ts';
import { type CameraPose, MATERIALS, type World } from '../worlds/world.ts';
import type { Engine } from './engine.ts';

/** `WebGLRenderList` as three.js has it; its published types lag behind. */
interface RenderList extends Pick<WebGLRenderList, 'opaque' | 'init' | 'finish'> {
  push(o: Object3D, g: BufferGeometry, m: Material, order: number, z: number, group: null, camera: Camera): void;
  sort(): void;
}

export function makeEye({ camera: { fovY, aspect, near, far } }: Pick<World, 'camera'>) {
  const camera = new PerspectiveCamera((fovY * 180) / Math.PI, aspect, near, far);
  return {
    camera,
    look(pose: CameraPose): void {
      camera.position.fromArray(pose.position);
      camera.quaternion.fromArray(pose.quaternion);
      camera.updateMatrixWorld();
    },
  };
}

/** Returns the function that culls and sorts as WebGLRenderer does, and counts the draws. */
export function makeDrawList({ camera, look }: ReturnType<typeof makeEye>, root: Object3D, sorts = true) {
  const list = new (WebGLRenderList as unknown as new () => RenderList)();
  const frustum = new Frustum();
  const clipFromWorld = new Matrix4();
  const centre = new Vector4();

  /** WebGLRenderer's projectObject, less the update of GPU buffers. */
  function project(object: Object3D): void {
    if (object.visible === false) return;
    const mesh = object as Mesh<BufferGeometry, Material>;
    if (object.layers.test(camera.layers) && mesh.isMesh && (!mesh.frustumCulled || frustum.intersectsObject(mesh))) {
      // Vector4.copy takes a missing w as 1.
      if (sorts) {
        centre.copy((mesh.geometry.boundingSphere as Sphere).center as unknown as Vector4);
        centre.applyMatrix4(mesh.matrixWorld).applyMatrix4(clipFromWorld);
      }
      if (mesh.material.visible) list.push(mesh, mesh.geometry, mesh.material, 0, centre.z, null, camera);
    }
    const children = object.children;
    for (let i = 0, count = children.length; i < count; i++) project(children[i]);
  }

  const listDraws = (pose: CameraPose): number => {
    look(pose);
    frustum.setFromProjectionMatrix(clipFromWorld.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse));
    list.init();
    project(root);
    list.finish();
    if (sorts) list.sort();
    return list.opaque.length;
  };
  return Object.assign(listDraws, { list });
}

/** What this adapter shares with that of InstancedMesh2. */
export function makeStage(world: World) {
  const raycaster = new Raycaster();
  return {
    ...makeEye(world),
    geometries: Array.from({ length: world.meshCount }, () => {
      const geometry = new BoxGeometry();
      geometry.computeBoundingBox();
      geometry.computeBoundingSphere();
      return geometry;
    }),
    materials: Array.from({ length: MATERIALS }, () => new MeshBasicMaterial()),
    cast(objects: Object3D[], origin: Vec3, direction: Vec3): number {
      raycaster.ray.origin.fromArray(origin);
      raycaster.ray.direction.fromArray(direction);
      return raycaster.intersectObjects(objects)[0]?.distance ?? Infinity;
    },
  };
}

export function place(object: Pick<Object3D, 'position' | 'quaternion' | 'scale'>, world: World, i: number): void {
  object.position.fromArray(world.position, i * 3);
  object.quaternion.fromArray(world.quaternion, i * 4);
  object.scale.fromArray(world.scale, i * 3);
}

export function build(world: World, variant?: string): Engine {
  const tuned = variant === 'tuned';
  const stage = makeStage(world);
  const { geometries, materials, cast } = stage;
  const objects: Object3D[] = [];

  function create(i: number): Object3D {
    const mesh = world.mesh[i];
    const object = mesh < 0 ? new Object3D() : new Mesh(geometries[mesh], materials[world.material[i]]);
    objects[i] = object;
    place(object, world, i);
    if (tuned) {
      object.matrixAutoUpdate = false;
      object.updateMatrix();
    }
    if (i > 0) objects[world.parent[i]].add(object);
    return object;
  }
  for (let i = 0; i < world.count; i++) create(i);

  const root = objects[0];
  const listDraws = makeDrawList(stage, root);
  const rotation = new Quaternion();
  let dirty = [root];

  function updateMatrices(): void {
    if (!tuned) {
      root.updateMatrixWorld();
      return;
    }
    // Ancestors come first, and clear the flags below them.
    for (const object of dirty) if (object.matrixWorldNeedsUpdate) object.updateMatrixWorld();
    dirty = [];
  }

  return {
    move(nodes, p, q) {
      for (let k = 0; k < nodes.length; k++) {
        const object = objects[nodes[k]];
        object.position.set(p[k * 3], p[k * 3 + 1], p[k * 3 + 2]);
        (tuned ? rotation : object.quaternion).set(q[k * 4], q[k * 4 + 1], q[k * 4 + 2], q[k * 4 + 3]);
        if (tuned) {
          object.matrix.compose(object.position, rotation, object.scale);
          object.matrixWorldNeedsUpdate = true;
          dirty.push(object);
        }
      }
    },
    frame(pose) {
      updateMatrices();
      return listDraws(pose);
    },
    raycast: (origin, direction) => cast([root], origin, direction),
    replace(nodes) {
      for (const i of nodes) {
        objects[i].removeFromParent();
        const object = create(i);
        if (tuned) dirty.push(object);
      }
    },
    save: async () => JSON.stringify(root.toJSON()),
    async load(file) {
      const loaded = new ObjectLoader().parse(JSON.parse(file as string));
      return {
        walk(visit) {
          loaded.updateMatrixWorld(true);
          loaded.traverse((object) => visit(object.matrixWorld.elements, object instanceof Mesh));
        },
        dispose() {},
      };
    },
  };
}
