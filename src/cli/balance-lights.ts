import { addScaled, length, subtract } from '../base/vectors.ts';
import type { Light } from '../graph/components/light.ts';
import { tightBounds } from './measure.ts';
import type { OpenedFile } from './open-file.ts';

/** A white surface that faces π lux shows as white. A little more still rolls off well. */
const MOST_LUX = 5;
/** What is left of the built-in environment beside lights of π lux or more: enough to show what they miss. */
const FILL = 0.5;

/**
 * Dims a file's lights if they would burn the picture out, as those in physical units do: an exporter turns a 1,000 W
 * lamp into 54,000 candela. A lower exposure would also put out all that glows. Returns how bright the built-in
 * environment should be beside them.
 */
export function balanceLights(opened: OpenedFile): number {
  const { scene } = opened;
  const bounds = scene.lights.count > 0 ? tightBounds(opened) : null;
  if (!bounds) return 1;
  const diagonal = subtract(bounds.max, bounds.min);
  const centre = addScaled(bounds.min, diagonal, 0.5);
  const lights = Array.from(scene.lights.nodes(), (node) => ({ node, light: scene.lights.get(node) as Light }));
  let lux = 0;
  for (const { node, light } of lights) {
    // A lamp at the very centre still lights things that are some way from it.
    const distance = Math.max(length(subtract(scene.getWorldPosition(node), centre)), length(diagonal) / 4, 1e-9);
    const spread = light.type === 'directional' ? 1 : distance < light.range ? distance ** 2 : Infinity;
    lux += (light.intensity * Math.max(...light.color)) / spread;
  }
  if (lux > MOST_LUX) {
    for (const { node, light } of lights) scene.lights.update(node, { intensity: (light.intensity * MOST_LUX) / lux });
  }
  return 1 - (1 - FILL) * Math.min(lux / Math.PI, 1);
}
