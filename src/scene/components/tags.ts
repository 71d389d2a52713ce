import { checkArray, checkName, checkObject } from '../../base/arguments.ts';
import { invalid, quote } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';

/** Words that any number of nodes may carry, and by which they are found at once. */
export interface Tags {
  /** The node's tags, sorted. */
  get(node: NodeHandle): string[];
  /** Gives the node these tags, in place of all that it had. */
  set(node: NodeHandle, tags: readonly string[]): void;
  /** Gives the node the tag, if it lacks it. */
  add(node: NodeHandle, tag: string): void;
  /** Takes the tag from the node, if it has it. */
  remove(node: NodeHandle, tag: string): void;
  /** Whether the node has the tag. Never throws. */
  has(node: NodeHandle, tag: string): boolean;
  /** The nodes that have the tag, in no set order. */
  nodes(tag: string): Int32Array;
}

/** Each tag is a field of its own, so that an instance of a prefab overrides tags one by one. */
type TagSet = Readonly<Record<string, true>>;

class TagIndex implements Tags {
  readonly store: SparseStore<TagSet, TagSet>;
  private readonly tagged = new Map<string, Set<NodeHandle>>();

  constructor(graph: Graph) {
    this.store = new SparseStore<TagSet, TagSet>(graph, {
      name: 'helio.tags',
      make: checkTagSet,
      changed: (node, tags, old) => this.follow(node, tags ?? {}, old ?? {}),
    });
    graph.disposal.add(() => this.tagged.clear());
  }

  get(node: NodeHandle): string[] {
    return Object.keys(this.store.get(node) ?? {}).sort();
  }

  set(node: NodeHandle, tags: readonly string[]): void {
    const checked = checkArray('tags', tags).map((tag, i) => checkName(`tags[${i}]`, tag));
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

  private follow(node: NodeHandle, tags: TagSet, old: TagSet): void {
    const { tagged } = this;
    for (const tag of Object.keys(old)) {
      if (tagged.get(tag)?.delete(node) && tagged.get(tag)?.size === 0) tagged.delete(tag);
    }
    for (const tag of Object.keys(tags)) tagged.set(tag, (tagged.get(tag) ?? new Set<NodeHandle>()).add(node));
  }
}

export const tagIndex = /* @__PURE__ */ perGraph((graph) => new TagIndex(graph));

/** The tags of the scene's nodes. */
export const tagsOf = (scene: Scene): Tags => tagIndex(graphOf(scene));

function checkTagSet(tags: TagSet): TagSet {
  const names = Object.keys(checkObject('tags', tags)).sort();
  for (const tag of names) if (tags[tag] !== true) throw invalid(`the tag ${quote(tag)}`, 'true', tags[tag]);
  return Object.fromEntries(names.map((tag) => [checkName('a tag', tag), true]));
}
