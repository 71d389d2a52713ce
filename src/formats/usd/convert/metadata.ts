import type { Json, JsonObject } from '../../../base/json.ts';
import type { Prim } from '../compose/prim.ts';
import { AssetPath, isNumbers } from '../layer/layer.ts';

/** A prim's `kind`, `displayName`, `assetInfo` and `customData`, and its `userProperties`; null if it has none. */
export function readMetadata(prim: Prim): JsonObject | null {
  const entries: [string, Json][] = [];
  for (const name of ['kind', 'displayName', 'assetInfo', 'customData']) {
    const values = prim.data.opinions.map(({ spec }) => spec.fields.get(name)).filter((value) => value !== undefined);
    if (values.length > 0) entries.push([name, toJson(values.reduce<unknown>(over, undefined))]);
  }
  const prefix = 'userProperties:';
  const own = prim.propertyNames().filter((name) => name.startsWith(prefix));
  if (own.length > 0)
    entries.push(['userProperties', toJson(new Map(own.map((name) => [name.slice(prefix.length), prim.value(name)])))]);
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

/** Dictionaries are composed key by key. */
function over(strong: unknown, weak: unknown): unknown {
  if (!(strong instanceof Map && weak instanceof Map)) return strong ?? weak;
  return new Map([...weak, ...Array.from(strong, ([key, value]) => [key, over(value, weak.get(key))] as const)]);
}

/** Null for what JSON cannot hold. */
function toJson(value: unknown): Json {
  if (value instanceof AssetPath) return value.path;
  if (value instanceof Map) return Object.fromEntries(Array.from(value, ([key, item]) => [key, toJson(item)]));
  if (isNumbers(value) || Array.isArray(value)) return Array.from(value as ArrayLike<unknown>, toJson);
  return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value) ? (value as Json) : null;
}
