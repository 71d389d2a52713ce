import type { NodeHandle } from '../../base/handles.ts';
import type { Graph } from '../graph.ts';

interface Members {
  readonly revision: number;
  nodes(): Int32Array;
}

/** The nodes of a store, depth first. They are sorted anew only when they change, or the tree is rearranged. */
export class TreeOrder {
  private sorted: readonly NodeHandle[] = [];
  private revision = 0;
  private rearrangements = 0;
  private readonly graph: Graph;
  private readonly store: Members;

  constructor(graph: Graph, store: Members) {
    this.graph = graph;
    this.store = store;
  }

  /** The list is never edited, so the scene may be while it is walked. */
  nodes(): readonly NodeHandle[] {
    const { graph, store } = this;
    if (this.revision !== store.revision || this.rearrangements !== graph.rearrangements) {
      this.sorted = sortByTree(graph, store.nodes());
      this.revision = store.revision;
      this.rearrangements = graph.rearrangements;
    }
    return this.sorted;
  }
}

/** Walks only the branches that lead to one of the nodes. */
function sortByTree(graph: Graph, nodes: Int32Array): NodeHandle[] {
  const { handles, hierarchy } = graph;
  const members = new Set(Array.from(nodes, (node) => handles.rowOfLive(node)));
  const branches = new Map<number, number[]>([[0, []]]);
  for (const member of members) {
    for (let row = member, below = 0; ; below = row, row = hierarchy.parent(row)) {
      const known = branches.get(row);
      if (!known) branches.set(row, below === 0 ? [] : [below]);
      else if (below !== 0) known.push(below);
      if (known) break;
    }
  }

  const sorted: NodeHandle[] = [];
  for (const stack = [0]; stack.length > 0; ) {
    const row = stack.pop() as number;
    if (members.has(row)) sorted.push(handles.handleOfRow.array[row]);
    const children = branches.get(row) as number[];
    for (let i = 0, child = hierarchy.firstChild(row); children.length > 1 && i < children.length; ) {
      if (branches.has(child)) children[i++] = child;
      child = hierarchy.nextSibling(child);
    }
    for (let i = children.length - 1; i >= 0; i--) stack.push(children[i]);
  }
  return sorted;
}
