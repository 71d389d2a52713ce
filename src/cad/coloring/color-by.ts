import { checkName, checkObject, checkRgb } from '../../base/arguments.ts';
import { quote } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { Json } from '../../base/json.ts';
import type { Vec3 } from '../../base/vectors.ts';
import type { Graph } from '../../graph/graph.ts';
import type { Coloring } from '../../graph/plugs.ts';
import { INDEX_MASK } from '../../kernels/layout.ts';
import { graphOf } from '../../scene/graph-of.ts';
import { forEachRow, topsOf } from '../../scene/parts/subtrees.ts';
import type { Scene } from '../../scene/scene.ts';
import { getProperty } from '../properties.ts';
import { type LegendEntry, makeLegend } from './legend.ts';

/** For `colorBy`. */
export interface ColorByOptions {
  /** Linear colours of your own, by the label of an entry of the legend. */
  colors?: Readonly<Record<string, ArrayLike<number>>>;
}

/** What each colour of `colorBy` stands for. */
export type Legend = readonly LegendEntry[];

/**
 * Draws every part in a colour that stands for a value: a property, named as for `getProperty`, or what a function gives.
 * A part with no value takes its nearest ancestor's. Materials and `setColor` are left as they are; null brings them back.
 */
export function colorBy(
  scene: Scene,
  by: string | ((node: NodeHandle) => Json | undefined) | null,
  options: ColorByOptions = {},
): Legend {
  const graph = graphOf(scene);
  const given = Object.entries(checkObject('colors', checkObject('options', options).colors ?? {}));
  const colors = new Map(given.map(([label, color]) => [label, checkRgb(`the colour of ${quote(label)}`, color)]));
  if (by === null) {
    graph.assertLive();
    if (graph.plugs.coloring) install(graph, null);
    return [];
  }
  if (typeof by !== 'function') checkName('by', by);
  const valueAt = typeof by === 'function' ? by : (node: NodeHandle) => getProperty(scene, node, by);

  // The function may edit the scene, so the nodes are listed before it runs. Parents come first.
  const { handles, hierarchy, meshRenderers } = graph;
  const nodes: NodeHandle[] = [];
  // Both hold places in `nodes`.
  const [parents, parts]: number[][] = [[], []];
  const placeOfRow = new Int32Array(graph.rows.limit).fill(-1);
  forEachRow(graph, topsOf(graph, null), (row) => {
    if (meshRenderers.drawableAt(row)) parts.push(nodes.length);
    parents.push(placeOfRow[hierarchy.parent(row)]);
    placeOfRow[row] = nodes.push(handles.handleOfRow.array[row]) - 1;
  });
  const values: (Json | undefined)[] = [];
  for (let i = 0; i < nodes.length; i++) {
    const own = scene.has(nodes[i]) ? valueAt(nodes[i]) : null;
    values.push(own ?? (parents[i] < 0 ? null : values[parents[i]]));
  }
  const left = parts.filter((i) => scene.has(nodes[i]));
  const legend = makeLegend(
    left.map((i) => nodes[i]),
    left.map((i) => values[i]),
    colors,
  );
  install(graph, new Classes(graph, Object.freeze(legend)));
  return legend;
}

/** The legend of the colours that show now, which an undo may have changed. Empty if there are none. */
export const getLegend = (scene: Scene): Legend => (graphOf(scene).plugs.coloring as Classes | null)?.legend ?? [];

/** By the index of a handle, which stays put while rows move, so a node that an undo brings back has its colour. */
class Classes implements Coloring {
  readonly legend: Legend;
  private readonly graph: Graph;
  private readonly nodes: Int32Array;
  private readonly entries: Int32Array;

  constructor(graph: Graph, legend: Legend) {
    this.graph = graph;
    this.legend = legend;
    this.nodes = new Int32Array(graph.handles.indexLimit);
    this.entries = new Int32Array(graph.handles.indexLimit);
    legend.forEach(({ nodes }, entry) => {
      for (const node of nodes) {
        this.nodes[node & INDEX_MASK] = node;
        this.entries[node & INDEX_MASK] = entry;
      }
    });
  }

  colorOf(row: number): Readonly<Vec3> | null {
    const node = this.graph.handles.handleOfRow.array[row];
    return this.nodes[node & INDEX_MASK] === node ? this.legend[this.entries[node & INDEX_MASK]].color : null;
  }
}

/** Renderers upload every node's colour again. No list or batch depends on it, so no view is culled. */
function install(graph: Graph, coloring: Coloring | null): void {
  const { colors, plugs } = graph;
  const old = plugs.coloring;
  // A renderer sends colours only for a scene that has some.
  colors.reserve();
  graph.journal.record({ undo: () => install(graph, old) });
  plugs.coloring = coloring;
  colors.revision++;
  graph.changeSets?.publishSorted();
}
