import { remap } from '../components/store.ts';
import { addRow, reserveNodes } from '../create-node.ts';
import type { Drawable } from '../drawable.ts';
import type { Graph } from '../graph.ts';
import { mapNodes } from '../references.ts';
import type { Resource } from '../resources/resource.ts';
import { writeSwitches } from '../visibility.ts';
import { type Fragment, indicesOf, visitFragment } from './fragment.ts';
import { runsOf, scatter } from './runs.ts';

/** The resources that a fragment refers to. Throws if one is gone. */
export function usesOfFragment(graph: Graph, fragment: Fragment): Resource[] {
  const mapReferences = (value: Fragment, to: Parameters<typeof visitFragment>[1]): object => {
    visitFragment(value, to);
    return value;
  };
  return graph.library.usesOf({ mapReferences }, fragment);
}

/**
 * Adds a fragment's subtrees as the last children of a row, whole or not at all, and returns their
 * nodes. A copy gets new handles, and its references among them follow; a revival has the fragment's,
 * which must be parked. Nothing is recorded: that is for the caller, who knows what the edit was.
 */
export function buildFragment(graph: Graph, fragment: Fragment, parent: number, as: 'copy' | 'revival'): Int32Array {
  usesOfFragment(graph, fragment);
  if (as === 'copy') reserveNodes(graph, fragment.count);
  else graph.rows.reserve(fragment.count);
  if (fragment.shears.size > 0) graph.poses.reserveShears();
  if (fragment.colors) graph.colors.reserve();
  if (fragment.highlights) graph.highlights.reserve();
  const drawables: Drawable[] = [];
  try {
    for (const renderer of fragment.renderers) drawables.push(graph.drawables.acquire(renderer));
    const nodes = addRows(graph, fragment, parent, drawables, as === 'revival');
    if (fragment.components.size > 0) graph.journal.unrecorded(() => addComponents(graph, fragment, nodes, as));
    return nodes;
  } finally {
    for (const drawable of drawables) graph.drawables.release(drawable);
  }
}

function addRows(graph: Graph, fragment: Fragment, top: number, drawables: Drawable[], revives: boolean): Int32Array {
  const { count, parent, names, switches, renderer } = fragment;
  const rows = new Int32Array(count);
  const nodes = new Int32Array(count);
  for (let i = 0; i < count; i++) {
    const drawable = renderer[i] < 0 ? null : drawables[renderer[i]];
    if (drawable) drawable.users++;
    const above = parent[i] < 0 ? top : rows[parent[i]];
    const row = addRow(graph, above, names?.[i], drawable, revives ? fragment.nodes[i] : 0);
    rows[i] = row;
    nodes[i] = graph.handles.handleOfRow.array[row];
    if (switches[i] !== 0) writeSwitches(graph, row, switches[i]);
  }
  writeColumns(graph, fragment, rows);
  return nodes;
}

function writeColumns(graph: Graph, fragment: Fragment, rows: Int32Array): void {
  const { poses } = graph;
  const { scales, colors, highlights } = fragment;
  const runs = runsOf(rows);
  scatter(fragment.positions, runs, poses.positions);
  scatter(fragment.quaternions, runs, poses.quaternions);
  scatter(scales, runs, poses.scales);
  if (colors) scatter(colors, runs, graph.colors.values);
  if (highlights) scatter(highlights, runs, graph.highlights.values);
  // The setter also flags a scale that mirrors or flattens.
  for (const i of notPositive(scales)) poses.setScale(rows[i], scales, i * 3);
  for (const [i, shear] of fragment.shears) poses.set(rows[i], { ...poses.get(rows[i]), shear });
}

function notPositive(scales: Float64Array): number[] {
  const found: number[] = [];
  for (let at = 0; at < scales.length; at += 3)
    if (!(scales[at] > 0 && scales[at + 1] > 0 && scales[at + 2] > 0)) found.push(at / 3);
  return found;
}

function addComponents(graph: Graph, fragment: Fragment, nodes: Int32Array, as: 'copy' | 'revival'): void {
  let indices: Map<number, number> | undefined;
  const toCopy = mapNodes((node) => {
    indices ??= indicesOf(fragment);
    const index = indices.get(node);
    return index === undefined ? node : nodes[index];
  });
  for (const [store, values] of fragment.components) {
    const entries = [...values];
    // A chunk is passed down to the chunks within it, so the deepest go first, and no node is passed twice.
    if ((store as object) === graph.chunks) entries.reverse();
    for (const [i, value] of entries) store.adopt(nodes[i], as === 'copy' ? remap(store, value, toCopy) : value);
  }
}
