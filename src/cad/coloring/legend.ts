// Sorts parts into classes by a value of each, and gives the classes colours.

import type { NodeHandle } from '../../base/handles.ts';
import type { Json } from '../../base/json.ts';
import { colorFromHex } from '../../base/srgb.ts';
import type { Vec3 } from '../../base/vectors.ts';
import { VIRIDIS } from '../../base/viridis.ts';

/** One colour, and the parts that have it. */
export interface LegendEntry {
  /** `'value'` holds one value, `'range'` some numbers, `'other'` all rarer values, and `'none'` parts without one. */
  readonly kind: 'value' | 'range' | 'other' | 'none';
  /** It may come from a file: show it as text. */
  readonly label: string;
  /** Linear. */
  readonly color: Readonly<Vec3>;
  /** The mesh nodes that were given the colour. */
  readonly nodes: Int32Array;
}

/** Hues that are told apart most easily come first; there are no greys, which are for the parts without a value. */
const CLASS_COLORS = [
  0x3b7dd8, 0xf28c28, 0x2fa866, 0xd9434e, 0x9467d6, 0xf2d13c, 0x27b8c9, 0xe878b8, 0x8c5a3c, 0x9bc53d, 0x1f4788,
  0xf7b89a, 0x17664a, 0x8e1f4b, 0xc3b1f0, 0x8a8420,
].map(colorFromHex);
const OTHER = colorFromHex(0x6f747c);
const NONE = colorFromHex(0xc9ccd1);
const MOST_RANGES = 8;

/** `colors` are the user's, by label. */
export function makeLegend(
  nodes: readonly NodeHandle[],
  values: readonly (Json | undefined)[],
  colors: ReadonlyMap<string, Vec3>,
): LegendEntry[] {
  const classes = new Map<string | number, NodeHandle[]>();
  const without: NodeHandle[] = [];
  nodes.forEach((node, i) => {
    const value = values[i];
    if (value == null || Number.isNaN(value)) without.push(node);
    else {
      const key = Number.isFinite(value) ? rounded(value as number) : labelOf(value);
      if (!classes.get(key)?.push(node)) classes.set(key, [node]);
    }
  });
  const numbers = [...classes].filter((each): each is [number, NodeHandle[]] => typeof each[0] === 'number');
  const words = [...classes].filter(([key]) => typeof key !== 'number');
  const entries =
    numbers.length > MOST_RANGES || words.length === 0
      ? [...byNumber(numbers), ...byValue(words, colors)]
      : byValue([...classes], colors);
  if (without.length > 0) entries.push(entryOf('none', 'No value', NONE, [without]));
  return entries.map((entry) => Object.freeze({ ...entry, color: colors.get(entry.label) ?? entry.color }));
}

const labelOf = (value: Json): string => (typeof value === 'object' ? JSON.stringify(value) : String(value));

/** Twelve digits leave out what a conversion of units adds, as in 0.30000000000000004. */
const rounded = (value: number): number => (Number.isSafeInteger(value) ? value : +value.toPrecision(12));

function entryOf(kind: LegendEntry['kind'], label: string, color: Vec3, lists: NodeHandle[][]): LegendEntry {
  const nodes = new Int32Array(lists.reduce((count, list) => count + list.length, 0));
  lists.reduce((at, list) => {
    nodes.set(list, at);
    return at + list.length;
  }, 0);
  return { kind, label, color: [...color], nodes };
}

/** The commonest values get colours, as do those that the user chose one for, and are listed as a person would sort them. */
function byValue(classes: [string | number, NodeHandle[]][], colors: ReadonlyMap<string, Vec3>): LegendEntry[] {
  const ranked = classes.sort((a, b) => b[1].length - a[1].length);
  const isListed = ([key]: (typeof classes)[0], rank: number) => rank < CLASS_COLORS.length || colors.has(String(key));
  const entries = ranked
    .filter(isListed)
    .map(([key, nodes], rank) => entryOf('value', String(key), CLASS_COLORS[rank] ?? OTHER, [nodes]))
    .sort((a, b) => a.label.localeCompare(b.label, 'en', { numeric: true }));
  const rest = ranked.filter((each, rank) => !isListed(each, rank)).map(([, nodes]) => nodes);
  return rest.length > 0 ? [...entries, entryOf('other', 'Other', OTHER, rest)] : entries;
}

/** A few numbers are listed. More are put in ranges with round ends, each of which holds its lower end. */
function byNumber(classes: [number, NodeHandle[]][]): LegendEntry[] {
  classes.sort((a, b) => a[0] - b[0]);
  if (classes.length <= MOST_RANGES) {
    return classes.map(([key, nodes], i) => entryOf('value', String(key), rampAt(i, classes.length), [nodes]));
  }
  const least = classes[classes.length - 1][0] / (MOST_RANGES - 1) - classes[0][0] / (MOST_RANGES - 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const width = power * ([1, 2, 2.5, 5].find((factor) => factor * power >= least) ?? 10);
  const rangeOf = (value: number): number => Math.floor(+(value / width).toPrecision(15));
  const ranges = new Map<number, NodeHandle[][]>();
  for (const [value, nodes] of classes) {
    if (!ranges.get(rangeOf(value))?.push(nodes)) ranges.set(rangeOf(value), [nodes]);
  }
  const first = rangeOf(classes[0][0]);
  const count = rangeOf(classes[classes.length - 1][0]) - first + 1;
  return Array.from(ranges, ([range, lists]) => {
    const label = `${rounded(range * width)} to ${rounded((range + 1) * width)}`;
    return entryOf('range', label, rampAt(range - first, count), lists);
  });
}

function rampAt(index: number, count: number): Vec3 {
  const place = (count > 1 ? index / (count - 1) : 0.5) * (VIRIDIS.length - 1);
  const stop = Math.min(Math.floor(place), VIRIDIS.length - 2);
  return VIRIDIS[stop].map((low, channel) => low + (VIRIDIS[stop + 1][channel] - low) * (place - stop)) as Vec3;
}
