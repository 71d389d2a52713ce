import type { NodeHandle } from '../base/handles.ts';
import { HAS_COMPONENT } from '../kernels/layout.ts';
import type { Graph } from './graph.ts';

/** Destroys a subtree, each node after its children. */
export function destroySubtree(graph: Graph, root: number): void {
  if (graph.journal.recorder) {
    graph.journal.recorder.willDestroy(root);
    graph.journal.unrecorded(() => destroySubtree(graph, root));
    return;
  }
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

/** Records that a node is new, with all that is below it, and returns it. */
export function recordCreation(graph: Graph, node: NodeHandle): NodeHandle {
  if (graph.journal.recording) graph.record(graph.handles.rowOfLive(node), (row) => destroySubtree(graph, row));
  return node;
}

function destroyLeaf(graph: Graph, row: number): void {
  const node = graph.handles.handleOfRow.array[row];
  graph.observer?.rowDestroyed(row);
  if (graph.poses.flags.array[row * 2] & HAS_COMPONENT) {
    for (const store of graph.stores.values()) if (store.has(node)) store.adopt(node, null);
  }
  graph.meshRenderers.assign(row, null);
  graph.names.leaving(row);
  graph.names.forget(row);
  graph.ids.forget(node);
  graph.hierarchy.unlink(row);
  graph.worlds.forget(row);
  graph.restyled.delete(row);
  graph.plugs.display?.destroyed(row);
  graph.plugs.changes?.destroyed(row, node);
  graph.handles.revoke(row);
  graph.rows.release(row);
}
