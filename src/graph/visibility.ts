// Inherited visibility is kept up to date at once, so reading it never walks. A write costs the
// nodes whose state it changes.
import { HAS_COMPONENT, HIDDEN } from '../kernels/layout.ts';
import type { Graph } from './graph.ts';

export const hidesItself = (graph: Graph, row: number): boolean => (graph.poses.flags.array[row * 2] & HIDDEN) !== 0;

export const isHidden = (graph: Graph, row: number): boolean => (graph.poses.flags.array[row * 2 + 1] & HIDDEN) !== 0;

export function setVisible(graph: Graph, row: number, visible: boolean): void {
  if (hidesItself(graph, row) !== visible) return;
  graph.poses.flags.array[row * 2] ^= HIDDEN;
  graph.version++;
  inheritVisibility(graph, row);
}

/** Brings a subtree in line with its root's own flag and its parent's state. */
export function inheritVisibility(graph: Graph, top: number): void {
  const { hierarchy, chunks } = graph;
  const flags = graph.poses.flags.array;
  for (let row = top; row !== 0; ) {
    const hidden = (flags[hierarchy.parent(row) * 2 + 1] | flags[row * 2]) & HIDDEN;
    if ((flags[row * 2 + 1] & HIDDEN) === hidden) {
      row = hierarchy.skip(row, top);
      continue;
    }
    flags[row * 2 + 1] ^= HIDDEN;
    graph.restyle(row);
    const node = graph.handles.handleOfRow.array[row];
    if (flags[row * 2] & HAS_COMPONENT && chunks.has(node)) chunks.changed.add(node);
    row = hierarchy.next(row, top);
  }
}
