// Runs in Chromium, for ../browser.test.ts.
import { boxGeometry, Scene } from 'helio-scene';
import { exportGlb } from 'helio-scene/export';
import { loadGltf } from 'helio-scene/gltf';

export async function exportAndLoad() {
  const scene = new Scene();
  const texture = scene.textures.create({ image: { width: 2, height: 1, pixels: new Uint8Array(8) } });
  const material = scene.materials.create({ baseColorTexture: { texture } });
  const primitives = [{ geometry: scene.geometries.create(boxGeometry()), material }];
  scene.createNode({ name: 'Box', mesh: scene.meshes.create({ primitives }) });
  const { nodes, textures } = (await loadGltf(await exportGlb(scene))).content;
  return { names: nodes.names, width: textures[0].image.bitmap.width };
}
