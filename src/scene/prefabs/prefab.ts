import { checkObject, checkString } from '../../base/arguments.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { type Fragment, indicesOf, mapFragment } from '../../graph/fragments/fragment.ts';
import { mapNodes } from '../../graph/references.ts';

/** What a prefab is made from. */
export interface PrefabOptions {
  /** Default: the name of `from`. */
  name?: string;
  /** The root of the subtree to copy. It stays as it is, and its references to nodes outside it are left out. */
  from: NodeHandle;
}

/** A subtree kept to make instances of, which follow it when it changes. */
export interface Prefab {
  /** For messages and lists. */
  readonly name: string;
  /** How many nodes each instance gets, its root among them. */
  readonly nodeCount: number;
  /**
   * Its components refer to node `i` as `i + 1`.
   * @internal
   */
  readonly content: Fragment;
  /**
   * The id that each node had in its scene or file, by which a later version of it is recognised; `''` for none.
   * @internal
   */
  readonly ids: readonly string[];
}

/** Cuts a fragment's ties to the nodes of its scene. */
export function makePrefab(name: string, fragment: Fragment, ids: readonly string[]): Prefab {
  const indices = indicesOf(fragment);
  const toOwn = mapNodes((node) => (indices.get(node) ?? -1) + 1 || null);
  const content = { ...mapFragment(fragment, toOwn), nodes: fragment.nodes.map((_, i) => i + 1) };
  return Object.freeze({ name: checkString('name', name), nodeCount: fragment.count, content, ids });
}

export function nameFor(options: PrefabOptions, fallback: string): string {
  return checkString('name', checkObject('prefab', options).name ?? fallback);
}

/**
 * For each node of a new version, its index in the old one, or −1. Nodes are the same if their ids
 * are; failing that, if they have the same name under the same parent. Namesakes are matched in turn.
 */
export function matchNodes(old: Prefab, { content: fragment, ids }: Prefab): Int32Array {
  const oldIndices = new Map(old.ids.map((id, i) => [id, i]));
  // The roots are each other, whatever their ids.
  const match = Int32Array.from(ids, (id, i) => (i === 0 ? 0 : (id && oldIndices.get(id)) || -1));
  const claimed = new Set(match);
  const unclaimed = new Map<string, number[]>();
  for (let i = old.nodeCount - 1; i > 0; i--) {
    const name = old.content.names?.[i] ?? '';
    // A node with an id and no name is not taken for another.
    if (claimed.has(i) || (name === '' && old.ids[i] !== '')) continue;
    const key = `${old.content.parent[i]}/${name}`;
    if (!unclaimed.get(key)?.push(i)) unclaimed.set(key, [i]);
  }
  for (let i = 1; i < fragment.count && unclaimed.size > 0; i++) {
    if (match[i] < 0)
      match[i] = unclaimed.get(`${match[fragment.parent[i]]}/${fragment.names?.[i] ?? ''}`)?.pop() ?? -1;
  }
  return match;
}
