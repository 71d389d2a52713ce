import type { Graph } from '../../graph/graph.ts';
import { isHidden } from '../../graph/visibility.ts';
import type { Cut } from './cuts.ts';

export const isShown = (graph: Graph, row: number): boolean =>
  !isHidden(graph, row) && graph.plugs.display?.isShown(row) !== false;
export const cutsOf = (_graph: Graph, _row: number): readonly Cut[] => [];
