import { DISABLED, FIRST_CHILD, HAS_COMPONENT, INVISIBLE, LINKS, NEXT, SHEARED } from '../../kernels/layout.ts';
import type { Colors } from '../colors.ts';
import type { AnyStore } from '../components/store.ts';
import type { Graph } from '../graph.ts';
import type { Fragment } from './fragment.ts';
import { gather, type Runs, runsOf } from './runs.ts';

/**
 * Copies the subtree of a row, or for row 0, the whole scene. It costs what it copies. A large capture is
 * rare, so it must be quick before the compiler has warmed to it: each loop is a small function of arrays.
 */
export function captureFragment(graph: Graph, top: number): Fragment {
  const { poses, handles, hierarchy } = graph;
  const links = hierarchy.links.array;
  const count = top === 0 ? graph.rows.count : sizeOf(graph, top);
  const [rows, parent] = [new Int32Array(count), new Int32Array(count)];
  walk(links, top || hierarchy.firstChild(0), rows, parent);
  const runs = runsOf(rows);
  return {
    count,
    nodes: gather(handles.handleOfRow, runs, new Int32Array(count)),
    parent,
    names: gatherNames(graph, rows),
    positions: gather(poses.positions, runs, new Float64Array(count * 3)),
    quaternions: gather(poses.quaternions, runs, new Float64Array(count * 4)),
    scales: gather(poses.scales, runs, new Float64Array(count * 3)),
    colors: gatherColors(graph.colors, runs),
    highlights: gatherColors(graph.highlights, runs),
    ...gatherRenderers(graph, runs),
    ...gatherFlagged(graph, rows),
  };
}

function sizeOf({ hierarchy }: Graph, top: number): number {
  let size = 0;
  for (let row = top; row !== 0; row = hierarchy.next(row, top)) size++;
  return size;
}

/** Fills `rows` depth first from the row `first`, and `parents` with indices into it. */
function walk(links: Int32Array, first: number, rows: Int32Array, parents: Int32Array): void {
  for (let i = 0, row = first, parent = -1; i < rows.length; i++) {
    rows[i] = row;
    parents[i] = parent;
    if (links[row * LINKS + FIRST_CHILD] !== 0) {
      parent = i;
      row = links[row * LINKS + FIRST_CHILD];
      continue;
    }
    for (; parent >= 0 && links[row * LINKS + NEXT] === 0; parent = parents[parent]) row = rows[parent];
    row = links[row * LINKS + NEXT];
  }
}

function gatherNames({ names }: Graph, rows: Int32Array): string[] | null {
  const list = names.inUse ? Array.from(rows, (row) => names.get(row)) : [];
  return list.some((name) => name !== '') ? list : null;
}

function gatherColors({ inUse, values, blank }: Colors, runs: Runs): Float32Array | null {
  const colors = inUse ? gather(values, runs, new Float32Array(runs.rows.length * 4)) : null;
  return colors?.some((channel) => channel !== blank) ? colors : null;
}

function gatherRenderers({ meshRenderers, drawables }: Graph, runs: Runs): Pick<Fragment, 'renderer' | 'renderers'> {
  const renderer = gather(meshRenderers.ids, runs, new Int32Array(runs.rows.length));
  // A small capture must not pay for all the scene's drawables.
  const seen = renderer.length < drawables.byId.length ? [] : new Int32Array(drawables.byId.length);
  return { renderer, renderers: renumber(renderer, seen).map((id) => drawables.get(id).renderer) };
}

/** Turns ids into places in the list of the distinct ones, which it returns, and 0 into −1. `seen` has each place plus 1. */
function renumber(ids: Int32Array, seen: Int32Array | number[]): number[] {
  const distinct: number[] = [];
  for (let i = 0; i < ids.length; i++) {
    const id = ids[i];
    if (id !== 0 && !seen[id]) seen[id] = distinct.push(id);
    ids[i] = id === 0 ? -1 : seen[id] - 1;
  }
  return distinct;
}

/** The indices of the rows that have one of these flags of their own. */
function flagged(flags: Uint8Array, rows: Int32Array, mask: number): number[] {
  const found: number[] = [];
  for (let i = 0; i < rows.length; i++) if (flags[rows[i] * 2] & mask) found.push(i);
  return found;
}

function gatherFlagged(graph: Graph, rows: Int32Array): Pick<Fragment, 'switches' | 'shears' | 'components'> {
  const { poses, handles } = graph;
  const flags = poses.flags.array;
  const switches = new Uint8Array(rows.length);
  const shears = new Map<number, number[]>();
  const holders: number[] = [];
  for (const i of flagged(flags, rows, INVISIBLE | DISABLED | SHEARED | HAS_COMPONENT)) {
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
