import type { NodeHandle } from '../base/handles.ts';
import { liveStagesOf } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';

/** Steps through a scene's tree one node at a time, where `getChildren` would copy a list. */
export interface NodeLinks {
  /** For null, the first root. */
  firstChild(node: NodeHandle | null): NodeHandle | null;
  /** Null after the last. */
  nextSibling(node: NodeHandle): NodeHandle | null;
  /** Rises whenever a node gets another parent, or another place among its siblings. */
  readonly revision: number;
}

/** The links stay true as the scene changes. */
export function getLinks(scene: Scene): NodeLinks {
  const { graph } = liveStagesOf(scene);
  const { handles, hierarchy } = graph;
  return {
    firstChild: (node) => graph.nodeAt(hierarchy.firstChild(node === null ? 0 : handles.row(node))),
    nextSibling: (node) => graph.nodeAt(hierarchy.nextSibling(handles.row(node))),
    get revision() {
      return graph.rearrangements;
    },
  };
}
