import { checkArray, checkName, checkObject } from '../../base/arguments.ts';
import { invalid, quote } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { Graph } from '../graph.ts';
import { SparseStore } from './sparse-store.ts';

/** Words that any number of nodes may carry, and by which they are found at once. */
export interface Tags {
  /** Sorted. */
  get(node: NodeHandle): string[];
  /** In place of all that the node had. */
  set(node: NodeHandle, tags: readonly string[]): void;
  add(node: NodeHandle, tag: string): void;
  remove(node: NodeHandle, tag: string): void;
  /** Never throws. */
  has(node: NodeHandle, tag: string): boolean;
  /** The nodes that have the tag, in no set order. */
  nodes(tag: string): Int32Array;
}

/** Each tag is a field of its own, so that an instance of a prefab overrides tags one by one. */
type TagSet = Readonly<Record<string, true>>;

export class TagIndex implements Tags {
  private readonly store: SparseStore<TagSet, TagSet>;
  private readonly tagged = new Map<string, Set<NodeHandle>>();

  constructor(graph: Graph) {
    this.store = new SparseStore<TagSet, TagSet>(graph, {
      name: 'helio.tags',
      make: checkTagSet,
      changed: (node, tags, old) => this.follow(node, tags ?? {}, old ?? {}),
    });
  }

  get(node: NodeHandle): string[] {
    return Object.keys(this.store.get(node) ?? {}).sort();
  }

  set(node: NodeHandle, tags: readonly string[]): void {
    const checked = checkTags(tags);
    if (checked.length === 0) this.store.destroy(node);
    else this.store.set(node, Object.fromEntries(checked.map((tag) => [tag, true])));
  }

  add(node: NodeHandle, tag: string): void {
    if (!this.has(node, checkName('tag', tag))) this.set(node, [...this.get(node), tag]);
  }

  remove(node: NodeHandle, tag: string): void {
    const others = this.get(node).filter((each) => each !== tag);
    if (this.has(node, checkName('tag', tag))) this.set(node, others);
  }

  has(node: NodeHandle, tag: string): boolean {
    return this.tagged.get(tag)?.has(node) ?? false;
  }

  nodes(tag: string): Int32Array {
    return Int32Array.from(this.tagged.get(checkName('tag', tag)) ?? []);
  }

  clear(): void {
    this.tagged.clear();
  }

  private follow(node: NodeHandle, tags: TagSet, old: TagSet): void {
    const { tagged } = this;
    for (const tag of Object.keys(old)) {
      if (tagged.get(tag)?.delete(node) && tagged.get(tag)?.size === 0) tagged.delete(tag);
    }
    for (const tag of Object.keys(tags)) tagged.set(tag, (tagged.get(tag) ?? new Set<NodeHandle>()).add(node));
  }
}

export function checkTags(tags: readonly string[]): string[] {
  return checkArray('tags', tags).map((tag, i) => checkName(`tags[${i}]`, tag));
}

function checkTagSet(tags: TagSet): TagSet {
  const names = Object.keys(checkObject('tags', tags)).sort();
  for (const tag of names) if (tags[tag] !== true) throw invalid(`the tag ${quote(tag)}`, 'true', tags[tag]);
  return Object.fromEntries(names.map((tag) => [checkName('a tag', tag), true]));
}
