// EXT_mesh_gpu_instancing. Each instance becomes a child of its node, with the node's name and mesh. Nodes of one mesh
// share a draw anyway, and so each instance is culled, picked and moved by itself.
import { MAX_NODES } from '../../base/limits.ts';
import type { Accessor, Accessors } from './accessors.ts';
import type { Document } from './document.ts';
import type { Hierarchy } from './hierarchy.ts';
import type { Fields, JsonObject } from './json.ts';
import { normalizeRotation, POSE, ROTATION, SCALE } from './poses.ts';

export const INSTANCING = 'EXT_mesh_gpu_instancing';

/** `_COLOR_0` is no part of the extension, but is what three.js writes and reads. */
const ATTRIBUTES = {
  TRANSLATION: ['VEC3'],
  ROTATION: ['VEC4'],
  SCALE: ['VEC3'],
  _COLOR_0: ['VEC3', 'VEC4'],
} as const;

export interface InstanceSet {
  readonly json: JsonObject;
  /** The place of the node. Those of its instances follow. */
  readonly place: number;
  readonly count: number;
  readonly attributes: Partial<Record<keyof typeof ATTRIBUTES, Accessor>>;
}

/** The hierarchy with a place for each instance, whose `sourceIndex` is −1. */
export function planInstances(
  document: Document,
  accessors: Accessors,
  given: Hierarchy,
): Hierarchy & { sets: InstanceSet[] } {
  const sets: InstanceSet[] = [];
  const placeOf = new Int32Array(given.parent.length);
  let count = 0;
  for (let i = 0; i < placeOf.length; i++) {
    placeOf[i] = count++;
    const fields = document.nodes.items[given.sourceIndex[i]] as Fields;
    if (fields.extensions == null || fields.mesh == null) continue;
    const set = planSet(document.nodes.at(given.sourceIndex[i]), placeOf[i], accessors);
    if (!set) continue;
    sets.push(set);
    count += set.count;
    if (count + placeOf.length - i > MAX_NODES) {
      throw set.json.error('', `a file may hold up to ${MAX_NODES - 1} nodes and instances`, 'LIMIT_EXCEEDED');
    }
  }
  if (sets.length === 0) return { ...given, sets };

  const sourceIndex = new Int32Array(count).fill(-1);
  const parent = new Int32Array(count);
  for (let i = 0; i < placeOf.length; i++) {
    sourceIndex[placeOf[i]] = given.sourceIndex[i];
    parent[placeOf[i]] = given.parent[i] < 0 ? -1 : placeOf[given.parent[i]];
  }
  for (const set of sets) parent.fill(set.place, set.place + 1, set.place + 1 + set.count);
  return { sourceIndex, parent, sets };
}

function planSet(node: JsonObject, place: number, accessors: Accessors): InstanceSet | null {
  const json = node.object('extensions').object(INSTANCING).object('attributes');
  const attributes: InstanceSet['attributes'] = {};
  let count: number | undefined;
  for (const key of Object.keys(json.fields)) {
    const name = key as keyof typeof ATTRIBUTES;
    const isKnown = Object.hasOwn(ATTRIBUTES, key);
    if (!isKnown) json.warn('', 'custom attributes of instances are not kept');
    const accessor = accessors.plan(json, key, isKnown ? ATTRIBUTES[name] : ['SCALAR', 'VEC2', 'VEC3', 'VEC4', 'MAT4']);
    count ??= accessor.count;
    if (accessor.count !== count) throw json.error(key, `has ${accessor.count} elements, but another has ${count}`);
    if (isKnown) attributes[name] = accessor;
  }
  return count === undefined ? null : { json, place, count, attributes };
}

/** Writes the instances' poses, and their colours by place. */
export function decodeInstances(
  { json, place, count, attributes }: InstanceSet,
  accessors: Accessors,
  poses: Float64Array,
  colors: Map<number, ArrayLike<number>>,
): void {
  const first = place + 1;
  const copy = (accessor: Accessor | undefined, offset: number) => {
    if (!accessor) return;
    const { width } = accessor;
    const values = accessors.floats(accessor, accessor.normalized);
    for (let i = 0; i < count; i++) {
      for (let part = 0; part < width; part++) poses[(first + i) * POSE + offset + part] = values[i * width + part];
    }
  };
  copy(attributes.TRANSLATION, 0);
  copy(attributes.ROTATION, ROTATION);
  copy(attributes.SCALE, SCALE);
  for (let i = 0; i < count; i++) normalizeRotation(json, 'ROTATION', poses, (first + i) * POSE + ROTATION);

  if (!attributes._COLOR_0) return;
  const { width } = attributes._COLOR_0;
  const values = accessors.floats(attributes._COLOR_0, true);
  for (let i = 0; i < count; i++) {
    const color = [1, 1, 1, 1];
    for (let channel = 0; channel < width; channel++) color[channel] = Math.max(values[i * width + channel], 0);
    colors.set(first + i, color);
  }
}
