import type { NodeHandle, Scene } from 'helio-scene';
import { getLinks } from 'helio-scene/debug';
import { NodeSet } from '../state/node-set.ts';

/** The subtree of `root`, or for null the whole scene, in the order of the tree. The scene must not change meanwhile. */
export function* walk(scene: Scene, root: NodeHandle | null): Generator<NodeHandle> {
  const { firstChild, nextSibling } = getLinks(scene);
  for (let node = root ?? firstChild(null); node !== null; ) {
    yield node;
    let next = firstChild(node);
    for (let up: NodeHandle | null = node; next === null && up !== null && up !== root; up = scene.getParent(up)) {
      next = nextSibling(up);
    }
    node = next;
  }
}

/** The node, and then each of its ancestors. */
export function* lineage(scene: Scene, node: NodeHandle | null): Generator<NodeHandle> {
  for (let at = node; at !== null; at = scene.getParent(at)) yield at;
}

/** Those of the nodes that are alive, and have none of the others above them. Each ancestor is looked at once. */
export function topmost(scene: Scene, nodes: readonly NodeHandle[]): NodeHandle[] {
  const live = nodes.filter((node) => scene.has(node));
  let covering: NodeSet | undefined;
  const clear = new NodeSet();
  const climbed: NodeHandle[] = [];
  return live.filter((node) => {
    let at = scene.getParent(node);
    if (at === null || clear.has(at)) return true;
    covering ??= new NodeSet(live);
    for (; at !== null && !clear.has(at) && !covering.has(at); at = scene.getParent(at)) climbed.push(at);
    const known = at === null || clear.has(at) ? clear : covering;
    while (climbed.length > 0) known.add(climbed.pop() as NodeHandle);
    return known === clear;
  });
}

/** Nodes of which none is above another, in the order of the tree. It visits the children of their ancestors alone. */
export function inTreeOrder(scene: Scene, nodes: readonly NodeHandle[]): NodeHandle[] {
  if (nodes.length < 2) return [...nodes];
  const wanted = new NodeSet(nodes);
  const above = new NodeSet();
  for (const node of nodes) {
    for (let at = scene.getParent(node); at !== null && !above.has(at); at = scene.getParent(at)) above.add(at);
  }
  const ordered: NodeHandle[] = [];
  for (const waiting = scene.getRoots().reverse(); waiting.length > 0; ) {
    const node = waiting.pop() as NodeHandle;
    if (wanted.has(node)) ordered.push(node);
    else if (above.has(node)) for (const child of scene.getChildren(node).reverse()) waiting.push(child);
  }
  return ordered;
}
