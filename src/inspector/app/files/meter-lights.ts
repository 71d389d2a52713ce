import type { Bounds, Light, Scene } from 'helio-scene';

/** A white surface that faces π lux shows as white. A little more still rolls off well. */
const MOST_LUX = 5;
/** What is left of the built-in environment beside lights of π lux or more: enough to show what they miss. */
const FILL = 0.5;

/**
 * By how much a file's lights must be dimmed not to burn the picture out, as those in physical units do: an exporter
 * turns a 1,000 W lamp into 54,000 candela. And how bright the built-in environment should look beside them.
 */
export function meterLights(scene: Scene, { min, max }: Bounds): { dimming: number; fill: number } {
  const diagonal = Math.hypot(...max.map((high, axis) => high - min[axis]));
  let lux = 0;
  for (const node of scene.lights.nodes()) {
    const { type, range, intensity, color } = scene.lights.get(node) as Light;
    const way = scene.getWorldPosition(node).map((value, axis) => value - (min[axis] + max[axis]) / 2);
    // A lamp at the very centre still lights things that are some way from it.
    const distance = Math.max(Math.hypot(...way), diagonal / 4, 1e-9);
    const spread = type === 'directional' ? 1 : distance < range ? distance ** 2 : Infinity;
    lux += (intensity * Math.max(...color)) / spread;
  }
  return { dimming: Math.min(MOST_LUX / lux, 1), fill: 1 - (1 - FILL) * Math.min(lux / Math.PI, 1) };
}
