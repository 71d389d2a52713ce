// What the README's first example makes. Any other example may use these names without making them.
import { Scene } from 'helio-scene';
import { loadGltf } from 'helio-scene/gltf';

export async function give({ withRenderer = false } = {}) {
  const scene = new Scene();
  const car = scene.instantiate(await loadGltf('car.glb'));
  const view = scene.createView();
  view.setCamera({ position: [4, 3, 6], target: [0, 0, 0] });
  Object.assign(globalThis, { scene, car, view, canvas: globalThis.document?.querySelector('canvas') });
  if (!withRenderer) return;
  const { createRenderer } = await import('helio-scene/webgpu');
  globalThis.renderer = await createRenderer({ canvas, antialias: false });
}
