import { Group, type Object3D } from 'three';
import type { NodeHandle } from '../base/handles.ts';
import { NO_OFFSET } from '../graph/drawable.ts';
import type { Graph } from '../graph/graph.ts';
import { isHidden } from '../graph/visibility.ts';
import { WORLD } from '../kernels/layout.ts';
import { writeMatrix } from './draw/placement.ts';

const IN_PLACE = { anchor: NO_OFFSET, facing: null };
const NO_ORIGIN = /* @__PURE__ */ new Float64Array(3);

/** Holds a `Group` for each node that three.js objects hang from. */
export class Followers extends Group {
  private readonly byNode = new Map<NodeHandle, Group>();
  private readonly nodes: NodeHandle[] = [];
  private readonly groups: Group[] = [];
  private version = -1;
  private readonly graph: Graph;

  constructor(graph: Graph) {
    super();
    this.graph = graph;
  }

  of(node: NodeHandle): Group {
    let group = this.byNode.get(node);
    if (!group) {
      group = new Group();
      group.matrixAutoUpdate = false;
      group.layers.enableAll();
      this.byNode.set(node, group);
      this.nodes.push(node);
      this.groups.push(group);
      this.add(group);
      this.place(node, group);
    }
    return group;
  }

  /** Returns whether the scene had changed. */
  follow(): boolean {
    const { graph, nodes, groups } = this;
    if (graph.version === this.version && graph.worlds.writes === 0) return false;
    for (let i = 0; i < nodes.length; i++) this.place(nodes[i], groups[i]);
    this.version = graph.worlds.writes === 0 ? graph.version : -1;
    return nodes.length > 0;
  }

  /** The group of a node that was destroyed is only hidden, since an undo may bring the node back. */
  private place(node: NodeHandle, group: Object3D): void {
    const { graph } = this;
    const row = graph.handles.find(node);
    group.visible = row !== 0 && !isHidden(graph, row) && !graph.chunks?.detachedRootOf(row);
    if (row === 0) return;
    graph.worlds.resolve(row);
    writeMatrix(graph.worlds.values.array, row * WORLD, IN_PLACE, NO_ORIGIN, 1, group.matrix.elements, 0);
    group.matrixWorldNeedsUpdate = true;
  }
}
