// helio            One setter call per node, and no hints.
// helio:bulk       The bulk setters.
// helio:unshared   As helio, on a memory that is not shared, as in a browser.
// helio:simd       As helio, with the SIMD kernels forced; reports its stages.
// helio:twin       As helio, with their plain twins; reports its stages.
// helio:two-views  As helio:simd, with a second view that looks the other way.
// helio:text       As helio, and saves in the text encoding.
import { boxGeometry, Scene, type View } from 'helio-scene';
import { loadScene, saveScene } from 'helio-scene/file';
import { multiply, yaw } from '../worlds/rotation.ts';
import { type Camera, MATERIALS, type World } from '../worlds/world.ts';
import type { Engine, LoadedWorld } from './engine.ts';

const KERNELS: Record<string, 'simd' | 'twin' | undefined> = { simd: 'simd', twin: 'twin', 'two-views': 'simd' };

export function build(world: World, variant = ''): Engine {
  // Only a program's first scene gets a shared one.
  if (variant === 'unshared') new Scene().dispose();
  const scene = new Scene({ kernels: KERNELS[variant] });
  return buildIn(scene, scene.createView(), world, variant).engine;
}

/** Fills an empty scene. `handles` are by the world's nodes. */
export function buildIn(scene: Scene, view: View, world: World, variant: string) {
  const materials = Array.from({ length: MATERIALS }, (_, m) =>
    scene.materials.create({ baseColor: [m / MATERIALS, 0.5, 0.5, 1] }),
  );
  const meshes = Array.from({ length: world.meshCount }, (_, m) => {
    const geometry = scene.geometries.create(boxGeometry());
    return scene.meshes.create({ primitives: [{ geometry, material: materials[m % MATERIALS] }] });
  });
  const handles = new Int32Array(world.count);
  const position = new Float64Array(3);
  const quaternion = new Float64Array(4);
  const scale = new Float64Array(3);
  const views = [view];
  const eye = { ...world.camera };
  let movers = new Int32Array(0);

  function create(i: number): void {
    handles[i] = scene.createNode({
      parent: i > 0 ? handles[world.parent[i]] : null,
      mesh: world.mesh[i] < 0 ? undefined : meshes[world.mesh[i]],
      position: read(position, world.position, i),
      quaternion: read(quaternion, world.quaternion, i),
      scale: read(scale, world.scale, i),
    });
  }
  for (let i = 0; i < world.count; i++) create(i);

  const engine: Engine = {
    // Only looks up the handles that an application would hold. The scene is told nothing.
    willMove(nodes) {
      movers = nodes.map((i) => handles[i]);
    },
    move(_, p, q) {
      if (variant === 'bulk') {
        scene.setPositions(movers, p);
        scene.setQuaternions(movers, q);
        return;
      }
      for (let k = 0; k < movers.length; k++) {
        position[0] = p[k * 3];
        position[1] = p[k * 3 + 1];
        position[2] = p[k * 3 + 2];
        quaternion[0] = q[k * 4];
        quaternion[1] = q[k * 4 + 1];
        quaternion[2] = q[k * 4 + 2];
        quaternion[3] = q[k * 4 + 3];
        scene.setPosition(movers[k], position);
        scene.setQuaternion(movers[k], quaternion);
      }
    },
    frame(camera, index = 0) {
      if (index === 0) scene.update();
      views[index] ??= scene.createView();
      eye.position = camera.position;
      eye.quaternion = camera.quaternion;
      return cull(views[index], eye);
    },
    raycast: (origin, direction) => scene.raycast({ origin, direction })?.distance ?? Infinity,
    replace(nodes) {
      for (const i of nodes) {
        scene.destroyNode(handles[i]);
        create(i);
      }
    },
    save: () => saveScene(scene, { encoding: variant === 'text' ? 'text' : 'binary' }),
    load: async (file) => loadedWorld(await loadScene(file)),
  };
  if (!KERNELS[variant]) return { engine, handles };
  const rearView = variant === 'two-views' ? scene.createView() : null;
  return { engine: { ...engine, ...framesByStage(world, scene, view, rearView) }, handles };
}

function loadedWorld(scene: Scene): LoadedWorld {
  return {
    walk(visit) {
      for (const stack = scene.getRoots(); stack.length > 0; ) {
        const node = stack.pop() as number;
        const children = scene.getChildren(node);
        visit(scene.getWorldMatrix(node), scene.getMesh(node) !== null);
        for (const child of children.reverse()) stack.push(child);
      }
    },
    dispose: () => scene.dispose(),
  };
}

function read(out: Float64Array, column: ArrayLike<number>, node: number): Float64Array {
  for (let i = 0, width = out.length; i < width; i++) out[i] = column[node * width + i];
  return out;
}

export function cull(view: View, camera: Camera): number {
  view.setCamera(camera);
  view.cull();
  // Reading the draws makes the queue part of the frame, even if it were built on demand.
  return view.drawCount > 0 ? view.visibleCount : 0;
}

function framesByStage(
  world: World,
  scene: Scene,
  view: View,
  rearView: View | null,
): Pick<Engine, 'frame' | 'stages'> {
  let update: Record<string, number> = {};
  return {
    frame(camera) {
      const start = performance.now();
      const { transformMs, indexMs, transformsUpdated, boundsUpdated } = scene.update();
      update = { updateMs: performance.now() - start, transformMs, indexMs, transformsUpdated, boundsUpdated };
      const visible = cull(view, { ...world.camera, ...camera });
      if (rearView)
        cull(rearView, { ...world.camera, ...camera, quaternion: multiply(yaw(Math.PI), camera.quaternion) });
      return visible;
    },
    stages: () => ({ ...update, visibilityMs: view.stats.visibilityMs, queueMs: view.stats.queueMs }),
  };
}
