import { quote } from '../../../base/errors.ts';
import type { Prim } from '../compose/prim.ts';
import { isNumbers, type Numbers } from '../layer/layer.ts';

/** Values over a surface: one in all, or one for each face, point or corner. */
export interface Primvar {
  readonly name: string;
  readonly per: 'surface' | 'face' | 'point' | 'corner';
  readonly width: number;
  readonly values: ArrayLike<number>;
  /** Places in `values`; null if each element has its own. */
  readonly indices: Numbers | null;
  /** Equal for primvars that are the same. */
  readonly key: string;
}

export type ElementCounts = Record<Exclude<Primvar['per'], 'surface'>, number>;

const ELEMENTS = new Map<unknown, Primvar['per']>([
  ['uniform', 'face'],
  ['varying', 'point'],
  ['vertex', 'point'],
  ['faceVarying', 'corner'],
]);

/** The prim's own, or else a constant one of an ancestor. Its width is that of its type, times its `elementSize`. */
export function findPrimvar(prim: Prim, name: string): Primvar | null {
  for (let owner: Prim | null = prim; owner; owner = owner.parent) {
    const primvar = readPrimvar(owner, `primvars:${name}`);
    if (primvar) return owner === prim || primvar.per === 'surface' ? primvar : null;
  }
  return null;
}

export function readPrimvar(prim: Prim, name: string, fallback: Primvar['per'] = 'surface'): Primvar | null {
  const value = prim.value(name);
  const values = typeof value === 'number' ? [value] : isNumbers(value) ? value : [];
  if (values.length === 0) return null;
  const interpolation = prim.propertyField(name, 'interpolation');
  const per = interpolation === undefined ? fallback : (ELEMENTS.get(interpolation) ?? 'surface');
  const size = prim.propertyField(name, 'elementSize');
  const parts = Number(/(?<!int)(\d)[dfh]?(\[\])?$/.exec(String(prim.propertyField(name, 'typeName')))?.[1] ?? 1);
  const width = parts * (Number.isInteger(size) ? Math.max(size as number, 1) : 1);
  const key = [per, width, prim.attribute(name)?.key, prim.attribute(`${name}:indices`)?.key].join();
  const indices = prim.value(`${name}:indices`);
  return { name, per, width, values, indices: isNumbers(indices) ? indices : null, key };
}

interface Range {
  least: number;
  most: number;
  areWhole: boolean;
}

/** Each instance and each subset asks again. */
const ranges = new WeakMap<object, Range>();

export function rangeOf(numbers: ArrayLike<number>): Range {
  let range = ranges.get(numbers);
  if (range) return range;
  range = { least: Infinity, most: -Infinity, areWhole: true };
  for (let i = 0; i < numbers.length; i++) {
    if (numbers[i] < range.least) range.least = numbers[i];
    if (numbers[i] > range.most) range.most = numbers[i];
    range.areWhole &&= Number.isInteger(numbers[i]);
  }
  ranges.set(numbers, range);
  return range;
}

/** The primvar if it has a value of at least this width for every element; else null, and a warning. */
export function fitting(prim: Prim, primvar: Primvar | null, width: number, counts: ElementCounts): Primvar | null {
  if (!primvar) return null;
  const { per, values, indices } = primvar;
  const held = values.length / primvar.width;
  const wanted = per === 'surface' ? 1 : counts[per];
  const areHeld = ({ least, most, areWhole }: Range) => areWhole && least >= 0 && most + 1 <= held;
  const covers = indices ? indices.length >= wanted && areHeld(rangeOf(indices)) : held >= wanted;
  if (covers && primvar.width >= width) return primvar;
  prim.warn(`${quote(primvar.name)} does not have a value for each ${per}, and is left out`, 'primvar');
  return null;
}

/** Where the value of an element starts. */
export function offsetIn({ per, width, indices }: Primvar, face: number, point: number, corner: number): number {
  const element = per === 'corner' ? corner : per === 'point' ? point : per === 'face' ? face : 0;
  return (indices ? indices[element] : element) * width;
}
