// three:glb  GLTFLoader.parseAsync, from bytes in memory. It takes the bounds of geometries from the file.
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { World } from '../worlds/world.ts';
import type { Loaded } from './engine.ts';
import { makeCamera, makeDrawList } from './three.ts';

export async function open(file: Uint8Array<ArrayBuffer>, world: World): Promise<Loaded> {
  const { scene } = await new GLTFLoader().parseAsync(file.buffer, '');
  const listDraws = makeDrawList(makeCamera(world), scene);
  return {
    frame(pose) {
      scene.updateMatrixWorld();
      return listDraws(pose);
    },
  };
}
