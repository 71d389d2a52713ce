import { addRow, reserveNodes } from '../create-node.ts';
import type { Drawable } from '../drawable.ts';
import type { Graph } from '../graph.ts';
import { mapNodes } from '../references.ts';
import type { Resource } from '../resources/resource.ts';
import { writeSwitches } from '../visibility.ts';
import { type Fragment, indicesOf, visitFragment } from './fragment.ts';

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
  const { count, parent, names, positions, quaternions, scales, switches, renderer, colors, highlights } = fragment;
  const { poses, handles } = graph;
  const rows = new Int32Array(count);
  const nodes = new Int32Array(count);
  for (let i = 0; i < count; i++) {
    const drawable = renderer[i] < 0 ? null : drawables[renderer[i]];
    if (drawable) drawable.users++;
    const row = addRow(
      graph,
      parent[i] < 0 ? top : rows[parent[i]],
      names?.[i],
      drawable,
      revives ? fragment.nodes[i] : 0,
    );
    rows[i] = row;
    nodes[i] = handles.handleOfRow.array[row];
    poses.setPosition(row, positions, i * 3);
    poses.setQuaternion(row, quaternions, i * 4);
    poses.setScale(row, scales, i * 3);
    if (switches[i] !== 0) writeSwitches(graph, row, switches[i]);
    if (colors) graph.colors.write(row, colors, i * 4);
    if (highlights) graph.highlights.write(row, highlights, i * 4);
  }
  for (const [i, shear] of fragment.shears) poses.set(rows[i], { ...poses.get(rows[i]), shear });
  return nodes;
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
    for (const [i, value] of entries) store.adopt(nodes[i], as === 'copy' ? store.remap(value, toCopy) : value);
  }
}
