// PlayCanvas at its leanest: bare GraphNode and MeshInstance, with no Entity or component, under the
// engine's own culler and sorter. It tracks dirty subtrees itself, so there is no tuned variant.
import * as pc from 'playcanvas';
import { MATERIALS, MESHES, type World } from '../worlds/world.ts';
import type { Engine } from './engine.ts';

// The package exports neither class, so they are reached by path, and typed by way of the renderer that holds them.
const internal = (file: string) => import(new URL(`scene/renderer/${file}.js`, import.meta.resolve('playcanvas')).href);
const Culler: new () => pc.ForwardRenderer['culler'] = (await internal('culler')).Culler;
const Sorter: new () => pc.ForwardRenderer['meshInstanceSorter'] = (await internal('mesh-instance-sorter'))
  .MeshInstanceSorter;

export function build(world: World): Engine {
  const size = { width: 1600, height: 900 };
  const canvas = { id: 'null', ...size, getBoundingClientRect: () => size };
  const device = new pc.NullGraphicsDevice(canvas);
  const meshes = Array.from({ length: MESHES }, () => {
    const mesh = pc.Mesh.fromGeometry(device, new pc.BoxGeometry());
    mesh.incRefCount();
    return mesh;
  });
  const materials = Array.from({ length: MATERIALS }, () => new pc.StandardMaterial());
  const layer = new pc.Layer();
  const culler = new Culler();
  const sorter = new Sorter();
  const eye = new pc.GraphNode();
  const camera = Object.assign(new pc.Camera(device), {
    node: eye,
    aspectRatioMode: pc.ASPECT_MANUAL,
    aspectRatio: world.camera.aspect,
    fov: (world.camera.fovY * 180) / Math.PI,
    nearClip: world.camera.near,
    farClip: world.camera.far,
  });
  const objects: pc.GraphNode[] = [];
  const instances: (pc.MeshInstance | null)[] = [];
  const ray = new pc.Ray();
  const point = new pc.Vec3();

  function create(i: number): void {
    const { position: p, quaternion: q, scale: s, mesh, material } = world;
    const object = new pc.GraphNode();
    objects[i] = object;
    object.setLocalPosition(p[i * 3], p[i * 3 + 1], p[i * 3 + 2]);
    object.setLocalRotation(q[i * 4], q[i * 4 + 1], q[i * 4 + 2], q[i * 4 + 3]);
    object.setLocalScale(s[i * 3], s[i * 3 + 1], s[i * 3 + 2]);
    if (i > 0) objects[world.parent[i]].addChild(object);
    const instance = mesh[i] < 0 ? null : new pc.MeshInstance(meshes[mesh[i]], materials[material[i]], object);
    instances[i] = instance;
    if (instance) layer.addMeshInstances([instance], true);
  }
  for (let i = 0; i < world.count; i++) create(i);

  return {
    move(nodes, p, q) {
      for (let k = 0; k < nodes.length; k++) {
        const object = objects[nodes[k]];
        object.setLocalPosition(p[k * 3], p[k * 3 + 1], p[k * 3 + 2]);
        object.setLocalRotation(q[k * 4], q[k * 4 + 1], q[k * 4 + 2], q[k * 4 + 3]);
      }
    },
    frame(pose) {
      objects[0].syncHierarchy();
      eye.setLocalPosition(...pose.position);
      eye.setLocalRotation(...pose.quaternion);
      camera.updateFrustum();
      const culled = layer.getCulledInstances(camera);
      culler.cullMeshInstances(camera, layer.meshInstances, culled);
      layer.sortVisible(camera, false, sorter);
      return culled.opaque.length;
    },
    // The engine has no picker on the CPU. This is the usual loop over world boxes, with no triangles.
    raycast(origin, direction) {
      ray.origin.set(...origin);
      ray.direction.set(...direction);
      let nearest = Infinity;
      for (const instance of layer.meshInstances) {
        if (instance.aabb.intersectsRay(ray) && instance.aabb.intersectsRay(ray, point)) {
          nearest = Math.min(nearest, point.distance(ray.origin));
        }
      }
      return nearest;
    },
    replace(nodes) {
      const leaving = Array.from(nodes, (i) => instances[i] as pc.MeshInstance);
      layer.removeMeshInstances(leaving, true);
      for (const i of nodes) {
        instances[i]?.destroy();
        objects[i].destroy();
        create(i);
      }
    },
  };
}
