// Runs in Chromium, for browser.test.ts.
import { loadScene, saveScene } from 'helio-scene/file';

export async function resave(url, encoding) {
  const scene = await loadScene(url);
  const refusal = await saveScene(scene, { path: 'a.helio' }).catch((error) => error.code);
  return { bytes: Array.from(await saveScene(scene, { encoding })), refusal };
}
