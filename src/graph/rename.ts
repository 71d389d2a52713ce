import type { Graph } from './graph.ts';

export function rename(graph: Graph, row: number, name: string): void {
  const old = graph.names.get(row);
  if (name === old) return;
  graph.willChange(row, (rowNow) => rename(graph, rowNow, old));
  graph.names.rename(row, name);
}
