import type { NodeHandle } from '../../base/handles.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { NodeBulk } from './node-bulk.ts';
import type { AnyRows } from './rows.ts';

export const INSTANCE_SET = 'helio.instanceSet';
export const DATA_LAYER = 'helio.dataLayer';

/** The nodes of a scene that have rows. Each has a drawable of its own, whose bounds are those of all its copies. */
class Bulks {
  readonly byNode = new Map<NodeHandle, NodeBulk>();
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
    graph.plugs.bulks = this;
    graph.disposal.add(() => this.byNode.clear());
  }

  /** Follows a change in either kind of component. If a merge leaves a node with both, the layer is drawn. */
  follow(node: NodeHandle): void {
    const { graph, byNode } = this;
    const { stores, meshRenderers, drawables } = graph;
    const rows = (stores.get(DATA_LAYER)?.peek(node) ?? stores.get(INSTANCE_SET)?.peek(node)) as AnyRows | null;
    const known = byNode.get(node);
    if (rows && known) {
      known.setRows(rows);
      return;
    }
    const row = graph.handles.rowOfLive(node);
    if (rows) {
      const bulk = new NodeBulk(graph, node);
      bulk.setRows(rows);
      byNode.set(node, bulk);
      this.meshChanged(row);
    } else if (known) {
      byNode.delete(node);
      if (known.drawable) meshRenderers.assign(row, drawables.acquire(known.drawable.renderer));
      known.disposal.call();
    }
    graph.plugs.deformers?.meshChanged(row);
  }

  meshChanged(row: number): void {
    const { handles, meshRenderers, drawables } = this.graph;
    const bulk = this.byNode.get(handles.handleOfRow.array[row]);
    if (!bulk) return;
    const shared = meshRenderers.drawableAt(row);
    bulk.drawable = shared && drawables.acquirePrivate(shared.renderer);
    if (!bulk.drawable) return;
    bulk.drawable.bulk = bulk;
    meshRenderers.assign(row, bulk.drawable);
    bulk.touch();
  }
}

export const bulksOf = /* @__PURE__ */ perGraph((graph) => new Bulks(graph));
