import type { Entities } from './step/entities.ts';
import { idOf, idsOf, numberOf, textOf } from './step/values.ts';

export interface Unit {
  /** Such as `mm`, `m²` or `foot`. */
  readonly name: string;
  /** Of a length, in metres. */
  readonly size: number;
}

const PREFIXES = new Map(
  Object.entries<[symbol: string, size: number]>({
    GIGA: ['G', 1e9],
    MEGA: ['M', 1e6],
    KILO: ['k', 1e3],
    HECTO: ['h', 100],
    DECA: ['da', 10],
    DECI: ['d', 0.1],
    CENTI: ['c', 0.01],
    MILLI: ['m', 1e-3],
    MICRO: ['µ', 1e-6],
    NANO: ['n', 1e-9],
  }),
);
const SYMBOLS = new Map(Object.entries({ METRE: 'm', SQUARE_METRE: 'm²', CUBIC_METRE: 'm³', GRAM: 'g' }));
/** A mile may be given in yards, and those in feet; a longer chain is a loop. */
const LONGEST_CHAIN = 8;

const isNamed = (name: string): boolean => name === 'IFCSIUNIT' || name.startsWith('IFCCONVERSIONBASEDUNIT');

/** Null for what is neither an SI unit nor converted from one. */
export function readUnit(entities: Entities, id: number, depth = 0): Unit | null {
  const name = entities.classOf(id);
  if (!isNamed(name) || depth > LONGEST_CHAIN) return null;
  const [, , first, second] = entities.valuesOf(id);
  if (name === 'IFCSIUNIT') {
    const [prefix, size] = PREFIXES.get(textOf(first)) ?? ['', 1];
    const symbol = SYMBOLS.get(textOf(second));
    return { name: symbol ? prefix + symbol : (textOf(first) + textOf(second)).toLowerCase().replace('_', ' '), size };
  }
  const [factor, base] = entities.valuesOf(idOf(second));
  const size = numberOf(factor) * (readUnit(entities, idOf(base), depth + 1)?.size ?? 1);
  return { name: textOf(first).toLowerCase(), size: size > 0 && size < Infinity ? size : 1 };
}

/** A project's units by what they measure, such as `length` and `planeangle`. */
export function readUnits(entities: Entities, project: number): Map<string, Unit> {
  const units = new Map<string, Unit>();
  for (const id of idsOf(entities.valuesOf(idOf(entities.valuesOf(project)[8]))[0])) {
    const unit = readUnit(entities, id);
    if (unit) units.set(textOf(entities.valuesOf(id)[1]).replace(/UNIT$/, '').toLowerCase(), unit);
  }
  return units;
}
