import { checkArray, checkBoolean, checkColor, checkObject, isList } from '../base/arguments.ts';
import { clamp } from '../base/clamp.ts';
import { invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Color } from '../base/vectors.ts';
import type { Graph } from '../graph/graph.ts';
import type { Paint } from '../graph/plugs.ts';
import { INDEX_MASK } from '../kernels/layout.ts';
import { liveStagesOf } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';

/** One colour over some nodes. */
export interface Coat {
  /** Their descendants are not painted. A stale handle is passed over. */
  nodes: ArrayLike<NodeHandle>;
  /** Linear, to about 8 bits a channel. It is mixed over the shaded colour by its alpha. */
  color: ArrayLike<number>;
  /** Whether it also replaces the base colour, so that shading shows the shape in that one hue. Default: false. */
  lit?: boolean;
}

/**
 * Has every renderer draw the nodes in these colours, in place of their highlights, until the next call. A later coat
 * replaces an earlier one. The scene is not edited: no getter, tracker, history or file sees the paint.
 */
export function paintNodes(scene: Scene, coats: readonly Coat[]): void {
  const { graph } = liveStagesOf(scene);
  const all = checkArray('coats', coats);
  const colors = all.map((coat, i) => {
    const { nodes, color, lit = false } = checkObject(`coats[${i}]`, coat);
    if (!isList(nodes)) throw invalid(`coats[${i}].nodes`, 'a list of nodes', nodes);
    return packColor(checkColor(`coats[${i}].color`, color)) | (checkBoolean(`coats[${i}].lit`, lit) ? LIT : 0);
  });
  const some = all.some(({ nodes }) => nodes.length > 0);
  const paint = (graph.plugs.paint as NodePaint | null) ?? (some ? new NodePaint(graph) : null);
  paint?.replace(all, colors);
  graph.plugs.paint = some ? paint : null;
}

//     31   30  24 23  16 15   8 7    0
//  | lit |   a  |   b  |   g  |   r  |
const LIT = 1 << 31;
const FULL = [255, 255, 255, 127];

const packColor = (color: Color): number =>
  color.reduce((packed, value, i) => packed | (Math.round(clamp(value, 0, 1) * FULL[i]) << (i * 8)), 0);

/** By the index of a handle, which stays put while rows move: the node and its packed colour, or two zeros. */
class NodePaint implements Paint {
  baseAt: Paint['baseAt'] = null;
  private readonly color: Color = [0, 0, 0, 0];
  private table = new Int32Array(0);
  /** The table before, whose memory the next one takes. */
  private spare = new Int32Array(0);
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  colorAt(row: number): Readonly<Color> | null {
    return this.read(row, 0) ?? this.graph.plugs.highlights?.colorAt(row) ?? null;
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
      if (row !== 0) changeSets?.publishRow(row);
      changed = true;
    }
    if (changed) highlights.revision++;
    this.table = table;
    this.spare = old;
    this.baseAt = colors.some((color) => color & LIT) ? (row) => this.read(row, LIT) : null;
  }

  /** The row's colour, if it has one with these bits. The array is reused. */
  private read(row: number, bits: number): Readonly<Color> | null {
    const { table, color } = this;
    const node = this.graph.handles.handleOfRow.array[row];
    const at = (node & INDEX_MASK) * 2;
    if (at >= table.length || table[at] !== node || (table[at + 1] & bits) !== bits) return null;
    for (let i = 0; i < 4; i++) color[i] = ((table[at + 1] >>> (i * 8)) & FULL[i]) / FULL[i];
    return color;
  }
}
