// A user's page, for pages.test.ts. It reaches each part of the package that is fetched late or runs in a worker.
import { Scene } from 'helio-scene';
import { exportGlb } from 'helio-scene/export';
import { loadGltf } from 'helio-scene/gltf';
import { loadIfc } from 'helio-scene/ifc';
import { generateLods } from 'helio-scene/lod';
import { planeGeometry, sphereGeometry } from 'helio-scene/shapes';
import { startThreads } from 'helio-scene/threads';
import { createStreamer } from 'helio-scene/tiles';
import { renderer } from './readme.js';

function sceneOf(shape, makeMaterial = () => undefined) {
  const scene = new Scene();
  const primitives = [{ geometry: scene.geometries.create(shape), material: makeMaterial(scene) }];
  const mesh = scene.meshes.create({ primitives });
  scene.createNode({ mesh });
  return { scene, mesh };
}

async function countVertices(file) {
  const scene = new Scene();
  scene.instantiate(await loadGltf(file));
  return scene.geometries.get(scene.geometries.handles()[0]).positions.length / 3;
}

const CHECKS = {
  draco: () => countVertices('draco.glb'),
  meshopt: () => countVertices('meshopt.glb'),
  async basis() {
    const image = { bytes: new Uint8Array(await (await fetch('green.ktx2')).arrayBuffer()), mimeType: 'image/ktx2' };
    const { scene } = sceneOf(planeGeometry(), ({ materials, textures }) =>
      materials.create({ unlit: true, baseColorTexture: { texture: textures.create({ image }) } }),
    );
    const view = scene.createView();
    view.setCamera({ position: [0, 0.1, 0.01], target: [0, 0, 0], near: 0.01 });
    const { pixels } = await renderer.renderToImage(view, { width: 1, height: 1, toneMapping: 'none' });
    return Array.from(pixels, (code) => Math.round(code / 255));
  },
  threads: async () => (await startThreads(new Scene(), { workers: 1 })).workerCount,
  async tiles() {
    const scene = new Scene();
    const streamer = createStreamer(scene, { workers: 1 });
    await streamer.addTileset('city/tileset.json', { pixelError: 0.01 });
    const { cellsShown, workerCount } = await streamer.settle(scene.createView());
    return { cellsShown, workerCount };
  },
  async ifc() {
    const scene = new Scene();
    scene.instantiate(await loadIfc('wall.ifc'));
    // web-ifc adds this global to the thread in which it starts.
    return { name: scene.getName(scene.findById('wall')), inWorker: !('__morphBool' in globalThis) };
  },
  export: async () => new TextDecoder().decode((await exportGlb(sceneOf(planeGeometry()).scene)).subarray(0, 4)),
  async lods() {
    const { scene, mesh } = sceneOf(sphereGeometry());
    await generateLods(scene, mesh);
    return scene.meshes.get(mesh).lods.length > 0;
  },
};

window.check = async () => {
  const results = {};
  for (const [name, check] of Object.entries(CHECKS)) results[name] = await check().catch(({ message }) => message);
  return results;
};
