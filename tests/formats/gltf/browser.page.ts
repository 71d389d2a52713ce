// Runs in Chromium, as a page's module and as a worker, for browser.test.ts.
import { loadGltf } from 'helio-scene/gltf';

export async function load(url) {
  const { name, warnings, content } = await loadGltf(url);
  const sizes = content.textures.map(({ image: { bitmap } }) => bitmap && [bitmap.width, bitmap.height]);
  return { name, warnings, sizes, positions: [...content.geometries[0].positions] };
}

export function loadInWorker(url) {
  const worker = new Worker(import.meta.url, { type: 'module' });
  worker.postMessage(url);
  return new Promise((resolve) => worker.addEventListener('message', ({ data }) => resolve(data)));
}

if (!globalThis.document) addEventListener('message', async ({ data }) => postMessage(await load(data).catch(String)));
