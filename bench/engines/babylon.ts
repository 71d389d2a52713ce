// babylon         As it comes: one Mesh per node, on shared geometry.
// babylon:tuned   Instances, frozen world matrices, and culling by spheres alone.
// babylon:octree  As tuned, with the selection octree; what moves goes in its dynamicContent.
import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { NullEngine, type NullEngineOptions } from '@babylonjs/core/Engines/nullEngine.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import type { SmartArray } from '@babylonjs/core/Misc/smartArray.js';
import { RenderingGroup } from '@babylonjs/core/Rendering/renderingGroup.js';
import { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import '@babylonjs/core/Culling/Octrees/octreeSceneComponent.js';
import { subtrees } from '../worlds/motion.ts';
import { MATERIALS, MESHES, type World } from '../worlds/world.ts';
import type { Engine } from './engine.ts';

/** The private parts of `Scene.render` that end at the sorted opaque list. */
interface SceneInternals {
  _evaluateActiveMeshes(): void;
  renderingManager: { getRenderingGroup(id: number): { _opaqueSubMeshes: SmartArray<SubMesh> } };
}

Logger.LogLevels = Logger.ErrorLogLevel;

export function build(world: World, variant?: string): Engine {
  const tuned = Boolean(variant);
  const { fovY, aspect, near, far } = world.camera;
  const scene = new Scene(new NullEngine({ renderWidth: 900 * aspect, renderHeight: 900 } as NullEngineOptions));
  const internals = scene as unknown as SceneInternals;
  scene.useRightHandedSystem = true;
  const camera = Object.assign(new TargetCamera('', Vector3.Zero(), scene), {
    fov: fovY,
    minZ: near,
    maxZ: far,
    rotationQuaternion: new Quaternion(),
  });
  const materials = Array.from({ length: MATERIALS }, () => new StandardMaterial('', scene));
  const sources = Array.from({ length: MESHES }, (_, m) =>
    Object.assign(CreateBox('', {}, scene), {
      material: materials[m % MATERIALS],
      isVisible: false,
      isPickable: false,
    }),
  );
  const objects: TransformNode[] = [];

  function copyOf(source: Mesh): AbstractMesh {
    if (tuned) {
      const instance = source.createInstance('');
      instance.isPickable = true;
      instance.cullingStrategy = Mesh.CULLINGSTRATEGY_BOUNDINGSPHERE_ONLY;
      return instance;
    }
    const mesh = new Mesh('', scene);
    source.geometry?.applyToMesh(mesh);
    mesh.material = source.material;
    return mesh;
  }

  function create(i: number): void {
    const object = world.mesh[i] < 0 ? new TransformNode('', scene) : copyOf(sources[world.mesh[i]]);
    objects[i] = object;
    object.position.set(world.position[i * 3], world.position[i * 3 + 1], world.position[i * 3 + 2]);
    object.scaling.fromArray(world.scale, i * 3);
    object.rotationQuaternion = Quaternion.FromArray(world.quaternion, i * 4);
    if (i > 0) object.parent = objects[world.parent[i]];
    if (tuned) object.freezeWorldMatrix();
  }
  for (let i = 0; i < world.count; i++) create(i);

  const octree = variant === 'octree' ? scene.createOrUpdateSelectionOctree(64, 4) : null;
  let movers: TransformNode[] = [];
  let moved = false;

  function replace(nodes: Int32Array): void {
    scene.blockfreeActiveMeshesAndRenderingGroups = tuned;
    for (const i of nodes) objects[i].dispose();
    scene.blockfreeActiveMeshesAndRenderingGroups = false;
    for (const i of nodes) create(i);
  }

  return {
    willMove(nodes) {
      movers = Array.from(subtrees(world, nodes), (i) => objects[i]);
      if (octree) octree.dynamicContent = (movers as AbstractMesh[]).filter((object) => object.isAnInstance);
    },
    move(nodes, p, q) {
      for (let k = 0; k < nodes.length; k++) {
        const object = objects[nodes[k]];
        object.position.set(p[k * 3], p[k * 3 + 1], p[k * 3 + 2]);
        (object.rotationQuaternion as Quaternion).set(q[k * 4], q[k * 4 + 1], q[k * 4 + 2], q[k * 4 + 3]);
      }
      moved = true;
    },
    frame(pose) {
      scene.incrementRenderId();
      // Freezing again recomputes the matrix. Parents come first.
      if (tuned && moved) for (const object of movers) object.freezeWorldMatrix();
      moved = false;
      camera.position.fromArray(pose.position);
      camera.rotationQuaternion.set(...pose.quaternion);
      scene.updateTransformMatrix();
      internals._evaluateActiveMeshes();
      const opaque = internals.renderingManager.getRenderingGroup(0)._opaqueSubMeshes;
      opaque.data.slice(0, opaque.length).sort(RenderingGroup.PainterSortCompare);
      return scene.getActiveMeshes().length;
    },
    raycast(origin, direction) {
      const ray = new Ray(Vector3.FromArray(origin), Vector3.FromArray(direction), 1e5);
      if (!octree) {
        const hit = scene.pickWithRay(ray);
        return hit?.hit ? hit.distance : Infinity;
      }
      const nearby = octree.intersectsRay(ray);
      const pickable = nearby.data.slice(0, nearby.length).filter((object) => object.isPickable);
      return ray.intersectsMeshes(pickable)[0]?.distance ?? Infinity;
    },
    replace: octree ? undefined : replace,
  };
}
