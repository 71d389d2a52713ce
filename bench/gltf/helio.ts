import { Scene } from 'helio-scene';
import { loadGltf } from 'helio-scene/gltf';
import { cull } from '../engines/helio.ts';
import type { Open } from './job.ts';

export const open: Open = async (file, world) => {
  const scene = new Scene();
  scene.instantiate(await loadGltf(file));
  const view = scene.createView();
  return (camera) => {
    scene.update();
    return cull(view, { ...world.camera, ...camera });
  };
};
