// A node has two switches, visible and enabled; either one, when off, hides its subtree. What is
// inherited is kept up to date at once, so reading it never walks. A write costs the nodes whose
// state it changes.
import { DISABLED, HAS_COMPONENT, HIDDEN, INVISIBLE } from '../kernels/layout.ts';
import type { Graph } from './graph.ts';

/** The bits that a node takes from its parent as soon as it is linked. */
export const INHERITED_AT_ONCE = HIDDEN | DISABLED;

export const isHidden = (graph: Graph, row: number): boolean => (graph.poses.flags.array[row * 2 + 1] & HIDDEN) !== 0;

export const isDisabled = (graph: Graph, row: number): boolean =>
  (graph.poses.flags.array[row * 2 + 1] & DISABLED) !== 0;

/** Those of `INVISIBLE` and `DISABLED` that the node itself has. */
export const switchesOf = (graph: Graph, row: number): number =>
  graph.poses.flags.array[row * 2] & (INVISIBLE | DISABLED);

export const getVisible = (graph: Graph, row: number): boolean => (switchesOf(graph, row) & INVISIBLE) === 0;

export const getEnabled = (graph: Graph, row: number): boolean => (switchesOf(graph, row) & DISABLED) === 0;

export const setVisible = (graph: Graph, row: number, on: boolean): void => flip(graph, row, INVISIBLE, on);

export const setEnabled = (graph: Graph, row: number, on: boolean): void => flip(graph, row, DISABLED, on);

/** `bit` is `INVISIBLE` or `DISABLED`. */
export function flip(graph: Graph, row: number, bit: number, on: boolean): void {
  const switches = switchesOf(graph, row);
  if (((switches & bit) === 0) === on) return;
  graph.journal.recorder?.willFlip(row, bit, on);
  graph.plugs.changes?.changed(row);
  writeSwitches(graph, row, switches ^ bit);
}

export function writeSwitches(graph: Graph, row: number, switches: number): void {
  const flags = graph.poses.flags.array;
  flags[row * 2] = (flags[row * 2] & ~(INVISIBLE | DISABLED | HIDDEN)) | switches | (switches === 0 ? 0 : HIDDEN);
  graph.version++;
  inheritVisibility(graph, row);
}

/** Brings a subtree in line with its root's own flags and its parent's state. */
export function inheritVisibility(graph: Graph, top: number): void {
  const { hierarchy, chunks } = graph;
  const flags = graph.poses.flags.array;
  for (let row = top; row !== 0; ) {
    const wanted = flags[hierarchy.parent(row) * 2 + 1] | flags[row * 2];
    const differing = (flags[row * 2 + 1] ^ wanted) & INHERITED_AT_ONCE;
    if (differing === 0) {
      row = hierarchy.skip(row, top);
      continue;
    }
    flags[row * 2 + 1] ^= differing;
    graph.restyle(row);
    graph.plugs.changes?.changed(row);
    const node = graph.handles.handleOfRow.array[row];
    if (flags[row * 2] & HAS_COMPONENT && chunks?.has(node)) chunks.changed.add(node);
    row = hierarchy.next(row, top);
  }
}
