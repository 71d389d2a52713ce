import { meterLights } from '../inspector/app/files/meter-lights.ts';
import { tightBounds } from './measure.ts';
import type { OpenedFile } from './open-file.ts';

/**
 * Dims a file's lights if they would burn the picture out. A lower exposure would also put out all that glows. Returns
 * how bright the built-in environment should be beside them.
 */
export function balanceLights(opened: OpenedFile): number {
  const { scene } = opened;
  const bounds = scene.lights.count > 0 ? tightBounds(opened) : null;
  if (!bounds) return 1;
  const { dimming, fill } = meterLights(scene, bounds);
  for (const node of dimming < 1 ? scene.lights.nodes() : []) {
    scene.lights.update(node, { intensity: (scene.lights.get(node)?.intensity ?? 0) * dimming });
  }
  return fill;
}
