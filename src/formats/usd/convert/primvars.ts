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
  const values = typeof value === 'number' ? [value] : value;
  if (!(isNumbers(values) || typeof value === 'number') || (values as Numbers).length === 0) return null;
  const interpolation = prim.propertyField(name, 'interpolation');
  const per = interpolation === undefined ? fallback : (ELEMENTS.get(interpolation) ?? 'surface');
  const size = prim.propertyField(name, 'elementSize');
  const parts = Number(/(?<!int)(\d)[dfh]?(\[\])?$/.exec(String(prim.propertyField(name, 'typeName')))?.[1] ?? 1);
  const width = parts * (Number.isInteger(size) ? Math.max(size as number, 1) : 1);
  const key = [per, width, prim.attribute(name)?.key, prim.attribute(`${name}:indices`)?.key].join();
  return { name, per, width, values: values as ArrayLike<number>, indices: prim.numbers(`${name}:indices`), key };
}

/** The primvar if it has a value of at least this width for every element; else null, and a warning. */
export function fitting(prim: Prim, primvar: Primvar | null, width: number, counts: ElementCounts): Primvar | null {
  if (!primvar) return null;
  const { per, values, indices } = primvar;
  const held = values.length / primvar.width;
  const wanted = per === 'surface' ? 1 : counts[per];
  const covers = indices
    ? indices.length >= wanted && indices.every((index: number) => index >= 0 && index < held)
    : held >= wanted;
  if (covers && primvar.width >= width) return primvar;
  prim.warn(`${quote(primvar.name)} does not have a value for each ${per}, and is left out`, 'primvar');
  return null;
}

/** Where the value of an element starts. */
export function offsetIn({ per, width, indices }: Primvar, face: number, point: number, corner: number): number {
  const element = per === 'corner' ? corner : per === 'point' ? point : per === 'face' ? face : 0;
  return (indices ? indices[element] : element) * width;
}
