import type { ComponentStore } from '../../graph/components/component-store.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { INSTANCE_SET } from '../bulk/bulks.ts';
import { column, scaleFactors, unitQuaternions } from '../bulk/columns.ts';
import { RowStore } from '../bulk/row-store.ts';
import { makeRows, type Rows, type RowsOptions } from '../bulk/rows.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';

/** Draws the node's mesh once for each row, at rest: a skin or morph weights on the node have no effect meanwhile. */
export interface InstanceSetOptions extends RowsOptions {
  /** x, y, z, w of each row. */
  quaternions?: ArrayLike<number> | null;
  /** x, y, z of each row, none of them negative. */
  scales?: ArrayLike<number> | null;
}

/** An instance set as the scene keeps it. */
export interface InstanceSet extends Rows {
  /** x, y, z, w of each row. */
  readonly quaternions: Float32Array | null;
  /** x, y, z of each row. */
  readonly scales: Float32Array | null;
}

function makeInstanceSet(options: InstanceSetOptions): InstanceSet {
  const rows = makeRows(options, 3);
  const count = rows.positions.length / 3;
  return {
    ...rows,
    quaternions: column('quaternions', options.quaternions, [count, 4], unitQuaternions),
    scales: column('scales', options.scales, [count, 3], scaleFactors),
  };
}

export const instanceSetStore = /* @__PURE__ */ perGraph((graph) => new RowStore(graph, INSTANCE_SET, makeInstanceSet));

/** The scene's instance sets: grass, crowds and particles, each as one node. */
export const instanceSetsOf = (scene: Scene): ComponentStore<InstanceSetOptions, InstanceSet> =>
  instanceSetStore(graphOf(scene));
