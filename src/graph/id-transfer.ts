// The ids of many nodes at once, on their way to and from a file or an undo step.
import type { Graph } from './graph.ts';
import { InheritedIds } from './inherited-ids.ts';
import { IdPacker, joinId, type PackedIds, splitId } from './packed-ids.ts';

export function packIds({ ids }: Graph, nodes: Int32Array): PackedIds {
  const { inherited, given, stem } = ids;
  if (given.size === 0 && !inherited && nodes.length > 0) {
    return { stems: [stem], stem: new Int32Array(nodes.length), serial: nodes.slice() };
  }
  const packer = new IdPacker(nodes.length);
  for (let i = 0; i < nodes.length; i++) {
    const node = nodes[i];
    const id = given.size > 0 ? given.get(node) : undefined;
    if (id !== undefined) packer.set(i, ...splitId(id));
    else if (inherited?.serialOf(node)) packer.set(i, inherited.stemOf(node), inherited.serialOf(node));
    else packer.set(i, stem, node);
  }
  return packer;
}

/** Throws if a node has one of the ids. */
export function checkIdsFree({ ids }: Graph, { stems, stem, serial }: PackedIds): void {
  // Only an id that was given can have been given again.
  if (ids.owners.size === 0) return;
  for (let i = 0; i < stem.length; i++) {
    const id = joinId(stems[stem[i]], serial[i]);
    if (ids.owners.has(id)) ids.checkFree(id);
  }
}

/** For nodes that have only their generated ids. The ids must differ, and be free. */
export function unpackIds({ ids, handles }: Graph, nodes: Int32Array, { stems, stem, serial }: PackedIds): void {
  const places = new Int32Array(stems.length).fill(-1);
  for (let i = 0; i < nodes.length; i++) {
    const text = stems[stem[i]];
    if (serial[i] === 0 || text === ids.ownStem) {
      if (serial[i] !== nodes[i]) ids.assign(nodes[i], joinId(text, serial[i]));
      continue;
    }
    ids.inherited ??= new InheritedIds(handles);
    if (places[stem[i]] < 0) places[stem[i]] = ids.inherited.placeStem(text);
    ids.inherited.inherit(nodes[i], places[stem[i]], serial[i]);
  }
}
