import { HAS_COMPONENT } from '../kernels/layout.ts';
import type { Graph } from './graph.ts';

/** Destroys a subtree, each node after its children. */
export function destroySubtree(graph: Graph, root: number): void {
  const { hierarchy } = graph;
  graph.writer.forgetLast();
  for (let row = root; ; ) {
    while (hierarchy.firstChild(row) !== 0) row = hierarchy.firstChild(row);
    const parent = hierarchy.parent(row);
    destroyLeaf(graph, row);
    if (row === root) break;
    row = parent;
  }
  graph.version++;
}

function destroyLeaf(graph: Graph, row: number): void {
  const node = graph.handles.handleOfRow.array[row];
  graph.observer?.rowDestroyed(row);
  if (graph.poses.flags.array[row * 2] & HAS_COMPONENT) {
    for (const store of [graph.cameras, graph.lights, graph.chunks]) store.destroy(node);
  }
  graph.meshRenderers.assign(row, null);
  graph.names.leaving(row);
  graph.names.forget(row);
  graph.ids.forget(node);
  graph.hierarchy.unlink(row);
  graph.worlds.forget(row);
  graph.restyled.delete(row);
  graph.handles.revoke(row);
  graph.handles.recycle(node);
  graph.rows.release(row);
}
