// EXT_mesh_gpu_instancing. Each instance becomes a child of its node, with the node's name and mesh. Nodes of one mesh
// share a draw anyway, and so each instance is culled, picked and moved by itself.

import { MAX_NODES } from '../../base/limits.ts';
import type { Accessor, Accessors } from './accessors.ts';
import type { Budget } from './budget.ts';
import type { Buffers } from './buffers.ts';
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

/** A pose, and a place in each other column of an asset's nodes. */
export const INSTANCE_BYTES = 96;

export interface InstanceSet {
  readonly json: JsonObject;
  /** The place of the node. Those of its instances follow. */
  readonly place: number;
  readonly count: number;
  readonly attributes: Partial<Record<keyof typeof ATTRIBUTES, Accessor>>;
}

/** In the order of their nodes. */
export function planInstances(document: Document, accessors: Accessors, { sourceIndex }: Hierarchy): InstanceSet[] {
  const sets: InstanceSet[] = [];
  let instances = 0;
  for (let i = 0; i < sourceIndex.length; i++) {
    const fields = document.nodes.items[sourceIndex[i]] as Fields;
    if (fields.extensions == null || fields.mesh == null) continue;
    const set = planSet(document.nodes.at(sourceIndex[i]), i + instances, accessors);
    if (!set) continue;
    sets.push(set);
    instances += set.count;
    if (sourceIndex.length + instances >= MAX_NODES) {
      throw set.json.error('', `a file may hold up to ${MAX_NODES - 1} nodes and instances`, 'LIMIT_EXCEEDED');
    }
  }
  return sets;
}

/** Many instances are believed only once the bytes that place them have come. */
export async function admitInstances(sets: readonly InstanceSet[], buffers: Buffers, budget: Budget): Promise<void> {
  if (sets.reduce((sum, { count }) => sum + count, 0) * INSTANCE_BYTES > budget.room) {
    await buffers.fetch();
    // What is decompressed adds to the budget.
    for (const { attributes } of sets)
      for (const { dense } of Object.values(attributes)) if (dense) buffers.bytes(dense.view);
  }
  for (const { count, json } of sets) budget.spend(count * INSTANCE_BYTES, json);
}

/** The hierarchy with a place for each instance, whose `sourceIndex` is −1. */
export function withInstances(given: Hierarchy, sets: readonly InstanceSet[]): Hierarchy {
  if (sets.length === 0) return given;
  const total = sets.reduce((sum, { count }) => sum + count, given.parent.length);
  const sourceIndex = new Int32Array(total).fill(-1);
  const parent = new Int32Array(total);
  const placeOf = new Int32Array(given.parent.length);
  for (let i = 0, place = 0, next = 0; i < placeOf.length; i++, place++) {
    placeOf[i] = place;
    sourceIndex[place] = given.sourceIndex[i];
    parent[place] = given.parent[i] < 0 ? -1 : placeOf[given.parent[i]];
    if (sets[next]?.place !== place) continue;
    parent.fill(place, place + 1, place + 1 + sets[next].count);
    place += sets[next++].count;
  }
  return { scene: given.scene, sourceIndex, parent };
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
