import { IntList } from '../../base/int-list.ts';
import { DISABLED, HAS_COMPONENT, INVISIBLE, SHEARED } from '../../kernels/layout.ts';
import type { Column } from '../../memory/column.ts';
import type { Colors } from '../colors.ts';
import type { MeshRenderer } from '../components/mesh-renderer.ts';
import type { AnyStore } from '../components/store.ts';
import type { Graph } from '../graph.ts';
import type { Fragment } from './fragment.ts';

/** Copies the subtree of a row, or for row 0, the whole scene. It costs what it copies. */
export function captureFragment(graph: Graph, top: number): Fragment {
  const { rows, parent } = walk(graph, top);
  const { poses, handles } = graph;
  const count = rows.length;
  return {
    count,
    nodes: gather(handles.handleOfRow, rows, new Int32Array(count)),
    parent,
    names: gatherNames(graph, rows),
    positions: gather(poses.positions, rows, new Float64Array(count * 3)),
    quaternions: gather(poses.quaternions, rows, new Float64Array(count * 4)),
    scales: gather(poses.scales, rows, new Float64Array(count * 3)),
    colors: gatherColors(graph.colors, rows),
    highlights: gatherColors(graph.highlights, rows),
    ...gatherRenderers(graph, rows),
    ...gatherFlagged(graph, rows),
  };
}

function walk({ hierarchy }: Graph, top: number): { rows: Int32Array; parent: Int32Array } {
  const rows = new IntList();
  const parents = new IntList();
  let parent = -1;
  for (let row = top || hierarchy.firstChild(0); row !== 0; ) {
    rows.push(row);
    parents.push(parent);
    if (hierarchy.firstChild(row) !== 0) {
      parent = rows.length - 1;
      row = hierarchy.firstChild(row);
      continue;
    }
    while (parent >= 0 && hierarchy.nextSibling(row) === 0) {
      row = rows.array[parent];
      parent = parents.array[parent];
    }
    row = row === top ? 0 : hierarchy.nextSibling(row);
  }
  return { rows: rows.array.subarray(0, rows.length), parent: parents.array.slice(0, rows.length) };
}

function gather<T extends Int32Array | Float32Array | Float64Array>(
  { array, width }: Column,
  rows: Int32Array,
  out: T,
): T {
  // Rows made together stay together, so whole runs are copied at once.
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (end < rows.length && rows[end] === rows[end - 1] + 1) end++;
    const from = rows[start] * width;
    const size = (end - start) * width;
    if (size > 64) out.set(array.subarray(from, from + size), start * width);
    else for (let i = 0; i < size; i++) out[start * width + i] = array[from + i];
  }
  return out;
}

function gatherNames({ names }: Graph, rows: Int32Array): string[] | null {
  const list = names.inUse ? Array.from(rows, (row) => names.get(row)) : [];
  return list.some((name) => name !== '') ? list : null;
}

function gatherColors({ inUse, values, blank }: Colors, rows: Int32Array): Float32Array | null {
  const colors = inUse ? gather(values, rows, new Float32Array(rows.length * 4)) : null;
  return colors?.some((channel) => channel !== blank) ? colors : null;
}

function gatherRenderers(graph: Graph, rows: Int32Array): Pick<Fragment, 'renderer' | 'renderers'> {
  const ids = graph.meshRenderers.ids.array;
  const renderer = new Int32Array(rows.length);
  const renderers: MeshRenderer[] = [];
  const places = new Map([[0, -1]]);
  for (let i = 0; i < rows.length; i++) {
    const id = ids[rows[i]];
    let place = places.get(id);
    if (place === undefined) {
      place = renderers.push(graph.drawables.get(id).renderer) - 1;
      places.set(id, place);
    }
    renderer[i] = place;
  }
  return { renderer, renderers };
}

function gatherFlagged(graph: Graph, rows: Int32Array): Pick<Fragment, 'switches' | 'shears' | 'components'> {
  const { poses, handles } = graph;
  const flags = poses.flags.array;
  const switches = new Uint8Array(rows.length);
  const shears = new Map<number, number[]>();
  const holders: number[] = [];
  for (let i = 0; i < rows.length; i++) {
    const own = flags[rows[i] * 2];
    switches[i] = own & (INVISIBLE | DISABLED);
    if (own & SHEARED) shears.set(i, poses.shears.item(rows[i]));
    if (own & HAS_COMPONENT) holders.push(i);
  }
  const components = new Map<AnyStore, Map<number, object>>();
  for (const store of graph.stores.values()) {
    if (store.count === 0) continue;
    for (const i of holders) {
      const value = store.peek(handles.handleOfRow.array[rows[i]]);
      if (value) components.set(store, (components.get(store) ?? new Map<number, object>()).set(i, value));
    }
  }
  return { switches, shears, components };
}
