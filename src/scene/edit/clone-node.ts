import { checkObject } from '../../base/arguments.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { captureFragment } from '../../graph/fragments/capture.ts';
import { type InstantiateOptions, placeCopy } from '../../graph/fragments/copy.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';

/**
 * Copies the node with its subtree, by default under the same parent. The copies have new ids and
 * share resources; a reference to a node of the subtree goes to that node's copy.
 */
export function cloneNode(scene: Scene, node: NodeHandle, options: InstantiateOptions = {}): NodeHandle {
  const graph = graphOf(scene);
  const row = graph.handles.row(node);
  const { parent = graph.nodeAt(graph.hierarchy.parent(row)) } = checkObject('options', options);
  return placeCopy(graph, captureFragment(graph, row), { ...options, parent })[0];
}
