import { checkArray, checkColor, checkObject, isList } from '../base/arguments.ts';
import { invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Color } from '../base/vectors.ts';
import type { Graph } from '../graph/graph.ts';
import { INDEX_MASK } from '../kernels/layout.ts';
import type { Scene } from '../scene/scene.ts';
import { stagesOf } from './insides.ts';

/** One colour over some nodes. */
export interface Coat {
  /** Their descendants are not painted. A stale handle is passed over. */
  nodes: ArrayLike<NodeHandle>;
  /** Linear, to 8 bits a channel. It is mixed over the shaded colour by its alpha. */
  color: ArrayLike<number>;
}

/**
 * Has every renderer draw the nodes in these colours, in place of their highlights, until the next call. A later coat
 * replaces an earlier one. The scene is not edited: no getter, tracker, history or file sees the paint.
 */
export function paintNodes(scene: Scene, coats: readonly Coat[]): void {
  const { graph } = stagesOf(scene);
  const colors = checkArray('coats', coats).map((coat, i) => {
    const { nodes, color } = checkObject(`coats[${i}]`, coat);
    if (!isList(nodes)) throw invalid(`coats[${i}].nodes`, 'a list of nodes', nodes);
    return packColor(checkColor(`coats[${i}].color`, color));
  });
  const some = coats.some(({ nodes }) => nodes.length > 0);
  const paint = (graph.plugs.paint as NodePaint | null) ?? (some ? new NodePaint(graph) : null);
  paint?.replace(coats, colors);
  graph.plugs.paint = some ? paint : null;
}

//   31  24 23  16 15   8 7    0
//  |   a  |   b  |   g  |   r  |
const packColor = (color: Color): number =>
  color.reduce((packed, value, i) => packed | (Math.round(Math.min(Math.max(value, 0), 1) * 255) << (i * 8)), 0);

/** By the index of a handle, which stays put while rows move: the node and its packed colour, or two zeros. */
class NodePaint {
  private readonly color: Color = [0, 0, 0, 0];
  private table = new Int32Array(0);
  /** The table before, whose memory the next one takes. */
  private spare = new Int32Array(0);
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  /** The array is reused. */
  colorAt(row: number): Readonly<Color> | null {
    const { table, color, graph } = this;
    const node = graph.handles.handleOfRow.array[row];
    const at = (node & INDEX_MASK) * 2;
    if (at >= table.length || table[at] !== node) return graph.plugs.highlights?.colorAt(row) ?? null;
    for (let channel = 0; channel < 4; channel++) color[channel] = ((table[at + 1] >>> (channel * 8)) & 255) / 255;
    return color;
  }

  /** Renderers upload only the nodes whose colour differs from before. */
  replace(coats: readonly Coat[], colors: readonly number[]): void {
    const { handles, changeSets, highlights } = this.graph;
    const old = this.table;
    const size = handles.indexLimit * 2;
    const table = this.spare.length === size ? this.spare.fill(0) : new Int32Array(size);
    coats.forEach(({ nodes }, coat) => {
      for (let i = 0; i < nodes.length; i++) {
        if (handles.find(nodes[i]) === 0) continue;
        table[(nodes[i] & INDEX_MASK) * 2] = nodes[i];
        table[(nodes[i] & INDEX_MASK) * 2 + 1] = colors[coat];
      }
    });
    let changed = false;
    for (let at = 0; at < size; at += 2) {
      if (at < old.length ? table[at] === old[at] && table[at + 1] === old[at + 1] : table[at] === 0) continue;
      const row = handles.find(table[at] || old[at]);
      if (row !== 0) changeSets.publishRow(row);
      changed = true;
    }
    if (changed) highlights.revision++;
    this.table = table;
    this.spare = old;
  }
}
