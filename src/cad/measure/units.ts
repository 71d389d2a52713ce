import { checkChoice, checkInteger, checkNumber, checkObject, checkPositive } from '../../base/arguments.ts';
import { clamp } from '../../base/clamp.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { graphOf } from '../../scene/graph-of.ts';
import type { Scene } from '../../scene/scene.ts';

/** A unit to show measures in. */
export interface LengthUnit {
  /** Such as `'mm'`. */
  readonly symbol: string;
  /** How long one is. */
  readonly meters: number;
}

/** What a value measures. */
export type Quantity = 'length' | 'area' | 'volume' | 'angle';

const METRE: LengthUnit = Object.freeze({ symbol: 'm', meters: 1 });
const UNITS = Object.entries({
  µm: 1e-6,
  mm: 1e-3,
  cm: 0.01,
  dm: 0.1,
  m: 1,
  km: 1e3,
  in: 0.0254,
  ft: 0.3048,
  yd: 0.9144,
});
/** Takes in the US survey foot, which is 2 parts in a million longer than the foot. */
const SAME_UNIT = 1e-5;
const POWERS = { length: [1, ''], area: [2, '²'], volume: [3, '³'] } as const;
/** Lengths are shown to this many metres. */
const FINEST = 1e-5;
const SIGNIFICANT_DIGITS = 6;

/**
 * The unit that a node's model was drawn in: `metersPerUnit` in the metadata of the node or of its nearest ancestor
 * that has one. Without one, or for a unit with no common name, the metre.
 */
export function getLengthUnit(scene: Scene, node: NodeHandle): LengthUnit {
  for (let at: NodeHandle | null = node; at !== null; at = scene.getParent(at)) {
    const meters = graphOf(scene).metadata.get(at)?.metersPerUnit;
    if (typeof meters !== 'number') continue;
    const known = UNITS.find(([, size]) => Math.abs(meters / size - 1) < SAME_UNIT);
    return known ? { symbol: known[0], meters } : METRE;
  }
  return METRE;
}

/**
 * A value in metres, their square or cube, or radians, as text in a unit: `'1250.00 mm'`, `'0.75 m²'`, `'45.00°'`.
 * By default a length is shown to 0.01 mm, an angle to 0.01°, and an area or a volume to six digits.
 */
export function formatMeasure(value: number, quantity: Quantity, unit = METRE, decimals?: number): string {
  checkNumber('value', value);
  checkChoice('quantity', quantity, ['length', 'area', 'volume', 'angle']);
  const meters = checkPositive('meters', checkObject('unit', unit).meters);
  if (decimals !== undefined) checkInteger('decimals', decimals, 0, 20);
  if (quantity === 'angle') return `${fixed((value * 180) / Math.PI, decimals ?? 2)}°`;
  const [power, mark] = POWERS[quantity];
  const count = value / meters ** power;
  const wanted =
    quantity === 'length'
      ? Math.ceil(Math.log10(meters / FINEST) - 1e-9)
      : SIGNIFICANT_DIGITS - 1 - Math.floor(Math.log10(Math.abs(count) || 1));
  const text = fixed(count, decimals ?? clamp(wanted, 0, 20));
  const keepsZeros = quantity === 'length' || decimals !== undefined;
  return `${keepsZeros ? text : text.replace(/\.0+$|(\.\d*[1-9])0+$/, '$1')} ${unit.symbol}${mark}`;
}

/** With no sign on a value that rounds to zero. */
const fixed = (value: number, decimals: number): string => value.toFixed(decimals).replace(/^-(?=[0.]+$)/, '');
