import type { Json, JsonObject } from '../../../base/json.ts';
import type { Budget } from '../budget.ts';
import type { Prim } from '../compose/prim.ts';
import type { Composed } from '../compose/stage.ts';
import { AssetPath, isNumbers, LayerFault, MAX_VALUE_DEPTH } from '../layer/layer.ts';

const FIELDS = ['kind', 'displayName', 'assetInfo', 'customData'];
const PREFIX = 'userProperties:';
/** A member of an object takes about as much memory as this many numbers. */
const MEMBER_COST = 16;

export class Metadata {
  /** Instances share that of their prototype's prims. */
  private readonly known = new Map<Composed, JsonObject | null>();

  /** Those of `FIELDS` that a prim has, and its `userProperties`; null if it has none. */
  of(prim: Prim): JsonObject | null {
    if (!this.known.has(prim.data)) this.known.set(prim.data, read(prim));
    return this.known.get(prim.data) ?? null;
  }
}

function read(prim: Prim): JsonObject | null {
  const entries: [string, Json][] = [];
  for (const name of FIELDS) {
    const values = prim.opinions.map(({ spec }) => spec.fields.get(name)).filter((value) => value !== undefined);
    if (values.length > 0) entries.push([name, composed(values, prim.budget, 0)]);
  }
  const names = prim.propertyNames().filter((name) => name.startsWith(PREFIX));
  const own = new Map(names.map((name) => [name.slice(PREFIX.length), prim.value(name)]));
  if (own.size > 0) entries.push(['userProperties', composed([own], prim.budget, 0)]);
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

/** The strongest value, but dictionaries are composed key by key. Null for what JSON cannot hold. */
function composed(values: readonly unknown[], budget: Budget, depth: number): Json {
  const value = values.find((each) => each !== null);
  if (value instanceof AssetPath) return value.path;
  if (isNumbers(value) || Array.isArray(value)) {
    budget.spend('numbers', value.length * 2);
    return Object.freeze(Array.from(value as ArrayLike<unknown>, (item) => composed([item], budget, depth)));
  }
  if (!(value instanceof Map))
    return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value) ? (value as Json) : null;
  // A binary layer reads equal dictionaries once, and so cannot tell how deep one lies or how often it comes.
  if (depth > MAX_VALUE_DEPTH) throw new LayerFault(`values nest more than ${MAX_VALUE_DEPTH} deep`, 'LIMIT_EXCEEDED');
  const members = new Map<string, unknown[]>();
  for (const dictionary of values.filter((each) => each instanceof Map).reverse()) {
    budget.spend('numbers', dictionary.size * MEMBER_COST);
    for (const [key, item] of dictionary) if (!members.get(key)?.push(item)) members.set(key, [item]);
  }
  const entries = Array.from(members, ([key, items]) => [key, composed(items.reverse(), budget, depth + 1)]);
  return Object.freeze(Object.fromEntries(entries));
}
