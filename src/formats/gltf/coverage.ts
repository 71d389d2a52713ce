// MSFT_lod switches levels by the share of the screen that a node covers, and a view by a level's error in pixels.
// The two meet on a screen of 1920 × 1080, at the default tolerance of one pixel.
import { MAX_LOD_LEVELS } from '../../base/limits.ts';
import type { Bounds } from '../../base/vectors.ts';
import { ownExtras } from './extras.ts';
import { isFields, type JsonObject } from './json.ts';

export const LOD = 'MSFT_lod';
/** The member of `extras` that lists, for each level, the coverage below which the next takes over. */
export const COVERAGE = 'MSFT_screencoverage';

const SCREEN_PIXELS = 1920 * 1080;
/** Without hints, level 1 begins at this coverage, and each further one at half the size on the screen. */
const FIRST_COVERAGE = 0.1;

/** When a level takes over. */
export interface Switch {
  readonly error: number;
  readonly billboard: boolean;
}

/**
 * For the `count` lower levels of a node or a material, and for one more if nothing is to be drawn beyond them.
 * Levels that are never reached have none.
 */
export function readSwitches(owner: JsonObject, count: number, diameter: number): Switch[] {
  const exported = ownExtras(owner.fields)?.lods;
  if (Array.isArray(exported) && exported.length === count && exported.every(isFields)) {
    const switches = exported.map(({ error, billboard }) => ({
      error: error as number,
      billboard: billboard === true,
    }));
    if (isRising(switches)) return switches;
  }
  const { extras } = owner.fields;
  const hinted = isFields(extras) ? extras[COVERAGE] : undefined;
  const at = (coverage: number) => ({ error: errorAt(coverage, diameter), billboard: false });
  if (Array.isArray(hinted) && hinted.length >= count && hinted.slice(0, count + 1).every(Number.isFinite)) {
    const reached = hinted.slice(0, Math.min(count + 1, MAX_LOD_LEVELS - 1)).filter((coverage) => coverage > 0);
    if (isRising(reached.map(at))) return reached.map(at);
  }
  const guessed = Array.from({ length: count }, (_, level) => at(FIRST_COVERAGE / 4 ** level));
  if (!isRising(guessed)) return [];
  if (hinted != null) owner.warn('extras', `${COVERAGE} is not used, as it is not one falling number a level`);
  return guessed;
}

const isRising = (switches: readonly Switch[]): boolean =>
  switches.every(({ error }, i) => Number.isFinite(error) && error > (switches[i - 1]?.error ?? 0));

/** The diameter of the sphere around the boxes; 0 for none. */
export function diameterOf(boxes: readonly (Readonly<Bounds> | null)[]): number {
  const sides = [0, 1, 2].map((axis) => {
    let [min, max] = [Infinity, -Infinity];
    for (const box of boxes) if (box) [min, max] = [Math.min(min, box.min[axis]), Math.max(max, box.max[axis])];
    return Math.max(max - min, 0);
  });
  return Math.hypot(...sides);
}

/** The length of one pixel, on a sphere that covers this share of the screen. */
const errorAt = (coverage: number, diameter: number): number =>
  diameter / Math.sqrt((4 * coverage * SCREEN_PIXELS) / Math.PI);

export const coverageAt = (error: number, diameter: number): number =>
  (Math.PI * (diameter / error) ** 2) / (4 * SCREEN_PIXELS);
