import { checkObject } from '../../base/arguments.ts';
import { HelioError } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import type { Graph } from '../../graph/graph.ts';
import { bulksOf } from './bulks.ts';
import type { RowsOptions } from './rows.ts';

/** The store of a kind of component that has rows. */
export class RowStore<Options extends RowsOptions, Value extends Options> extends SparseStore<Options, Value> {
  constructor(graph: Graph, name: string, make: (options: Options) => Value) {
    const bulks = bulksOf(graph);
    super(graph, { name, make, changed: (node) => bulks.follow(node) });
  }

  override set(node: NodeHandle, options: Options): void {
    const { graph } = this;
    const row = graph.handles.row(node);
    if (!this.has(node) && bulksOf(graph).byNode.has(node)) {
      throw new HelioError('CONFLICT', `${graph.label(row)} cannot be both an instance set and a data layer`);
    }
    super.set(node, options);
  }

  /** The origin and the time steps were chosen for the old columns. */
  override update(node: NodeHandle, changes: Partial<Options>): void {
    const { positions, origin, times, timeSteps } = checkObject('changes', changes);
    const old = this.get(node);
    super.update(node, {
      ...changes,
      origin: positions && positions !== old?.positions ? (origin ?? null) : origin,
      timeSteps: times && times !== old?.times ? (timeSteps ?? null) : timeSteps,
    });
  }
}
