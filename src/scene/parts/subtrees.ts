import type { NodeHandle } from '../../base/handles.ts';
import type { Graph } from '../../graph/graph.ts';

/** A node or a list of nodes, each with all that is below it. */
export type Subtrees = NodeHandle | ArrayLike<NodeHandle>;

/** The nodes, each once. It refuses a stale one. */
export function distinctNodes({ handles }: Graph, nodes: Subtrees): Set<NodeHandle> {
  if (typeof nodes === 'number') handles.row(nodes);
  else handles.checkAll(nodes);
  return new Set(typeof nodes === 'number' ? [nodes] : Array.from(nodes));
}

/** The rows of the nodes, each once. Null stands for the roots. */
export function topsOf(graph: Graph, nodes: Subtrees | null): Set<number> {
  const { handles } = graph;
  graph.assertLive();
  if (typeof nodes === 'number') return new Set([handles.row(nodes)]);
  const list = nodes === null ? graph.childrenOf(0) : nodes;
  handles.checkAll(list);
  const tops = new Set<number>();
  for (let i = 0; i < list.length; i++) tops.add(handles.rowOfLive(list[i]));
  return tops;
}

/** Visits each row of the subtrees once, however they nest, but for the subtrees of `fences` that lie below a top. */
export function forEachRow(
  { hierarchy }: Graph,
  tops: ReadonlySet<number>,
  visit: (row: number) => void,
  fences?: ReadonlySet<number>,
): void {
  const mayNest = tops.size > 1;
  for (const top of tops) {
    for (let row = top; row !== 0; ) {
      if (row !== top && ((mayNest && tops.has(row)) || fences?.has(row))) {
        row = hierarchy.skip(row, top);
        continue;
      }
      visit(row);
      row = hierarchy.next(row, top);
    }
  }
}
