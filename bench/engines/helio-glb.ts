// helio:glb  loadGltf, then instantiate.
import { Scene } from 'helio-scene';
import { loadGltf } from 'helio-scene/gltf';
import type { World } from '../worlds/world.ts';
import type { Loaded } from './engine.ts';
import { cull } from './helio.ts';

export async function open(file: Uint8Array, { camera: lens }: World): Promise<Loaded> {
  const scene = new Scene();
  scene.instantiate(await loadGltf(file));
  const view = scene.createView();
  return {
    frame(camera) {
      scene.update();
      return cull(view, { ...lens, ...camera });
    },
  };
}
