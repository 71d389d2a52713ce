import { checkString } from '../base/arguments.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Json, JsonObject } from '../base/json.ts';
import { graphOf } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';

/** Values by the name of their set, then by their own, as in `properties.Pset_WallCommon.IsExternal`. */
export type Properties = Readonly<Record<string, JsonObject>>;

const isSet = (value: Json | undefined): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** What kind of part a node is, such as `'IfcWall'`: the `type` in its metadata, else USD's `kind`, else null. */
export function getType(scene: Scene, node: NodeHandle): string | null {
  const metadata = graphOf(scene).metadata.get(node);
  if (typeof metadata?.type === 'string') return metadata.type;
  return typeof metadata?.kind === 'string' ? metadata.kind : null;
}

/**
 * A part's properties, whatever file it came from. Each object in its metadata, or in the metadata's
 * `properties`, is a set. Other values are in the set `Attributes`.
 */
export function getProperties(scene: Scene, node: NodeHandle): Properties {
  const { properties, ...others } = graphOf(scene).metadata.get(node) ?? {};
  const entries = Object.entries(others).filter(([name, value]) => name !== 'type' || typeof value !== 'string');
  if (isSet(properties)) {
    if (entries.length === 0 && Object.values(properties).every(isSet)) return properties as Properties;
    for (const entry of Object.entries(properties)) entries.push(entry);
  } else if (properties !== undefined) entries.push(['properties', properties]);
  const sets = Object.fromEntries(entries.filter(([, value]) => isSet(value))) as Properties;
  const loose = entries.filter(([, value]) => !isSet(value));
  return loose.length > 0 ? { ...sets, Attributes: { ...sets.Attributes, ...Object.fromEntries(loose) } } : sets;
}

/**
 * One of a part's properties, or undefined. `name` is `'Pset_WallCommon.IsExternal'`, or just `'IsExternal'` for that
 * of the first set that has one.
 */
export function getProperty(scene: Scene, node: NodeHandle, name: string): Json | undefined {
  checkString('name', name);
  if (graphOf(scene).metadata.get(node) === null) return undefined;
  const properties = getProperties(scene, node);
  for (const set in properties) {
    const values = properties[set];
    const own = name[set.length] === '.' && name.startsWith(set) ? name.slice(set.length + 1) : name;
    if (Object.hasOwn(values, own)) return values[own];
    if (Object.hasOwn(values, name)) return values[name];
  }
  return undefined;
}
