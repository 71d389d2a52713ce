// The rule by which drawing leaves things out, in the terms of measuring.
import { subtract } from '../../base/vectors.ts';
import type { Graph } from '../../graph/graph.ts';
import { isHidden } from '../../graph/visibility.ts';
import { type Cuts, cutsOf } from '../../spatial/cuts.ts';
import type { Cut } from './cuts.ts';

/** What one measurement sees. */
export interface Sight {
  readonly graph: Graph;
  readonly cuts: readonly Cut[];
  shows(row: number): boolean;
}

/** With `hidden`, all is seen. */
export function sightOf(graph: Graph, hidden: boolean): Sight {
  const cuts = hidden ? null : cutsOf(graph);
  const isShown = (row: number): boolean => !isHidden(graph, row) && graph.plugs.display?.isShown(row) !== false;
  const isAttached = (row: number): boolean => !graph.chunks?.detachedRootOf(row);
  return { graph, cuts: cuts ? listCuts(cuts) : [], shows: (row) => isAttached(row) && (hidden || isShown(row)) };
}

const listCuts = ({ planes, faces }: Cuts): Cut[] =>
  faces.map(({ normal, cap }, i) => ({
    normal: subtract([0, 0, 0], normal),
    offset: planes.values[i * 4 + 3],
    capped: cap,
  }));
