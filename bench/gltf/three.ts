import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { makeDrawList, makeEye } from '../engines/three.ts';
import type { Open } from './job.ts';

/** GLTFLoader takes the bounds of geometries from the file, so the first frame computes none. */
export const open: Open = async (file, world) => {
  const { scene } = await new GLTFLoader().parseAsync(file.buffer, '');
  const listDraws = makeDrawList(makeEye(world), scene);
  return (camera) => {
    scene.updateMatrixWorld();
    return listDraws(camera);
  };
};
