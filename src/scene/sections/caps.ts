import type { NodeHandle } from '../../base/handles.ts';
import type { Drawable } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import { WORLD } from '../../kernels/layout.ts';
import type { Cap, Cuts } from '../../spatial/cuts.ts';
import type { IndexedGraph } from '../../spatial/indexed-graph.ts';
import { exactBox, type Probe, search } from '../../spatial/queries/search.ts';
import type { CapList } from '../../view/cut-feed.ts';
import { sliceNode, straddles } from './slice.ts';

/** A node's caps, and what they were made from. */
interface Sliced {
  readonly caps: readonly Cap[];
  readonly world: Float64Array;
  /** A drawable gets another list whenever its mesh, a material or its rows change. */
  readonly parts: Drawable['parts'];
  readonly version: number;
}

const NO_CAPS: readonly Cap[] = [];

/** The caps of destroyed nodes are let go of whenever the count has doubled, and grown by this many. */
const SPARE_NODES = 1024;

/** The caps that one placing of the sections makes. Each is made when it is first asked for, and again if its node changes. */
export class Caps {
  private readonly graph: Graph;
  private readonly cuts: Cuts;
  private readonly sliced = new Map<NodeHandle, Sliced>();
  private mostSliced = SPARE_NODES;
  /** By the layers of a view. */
  private readonly lists = new Map<number, { list: CapList; version: number }>();

  constructor(graph: Graph, cuts: Cuts) {
    this.graph = graph;
    this.cuts = cuts;
  }

  /** The scene must be up to date. */
  of(row: number, drawable: Drawable): readonly Cap[] {
    const { graph, cuts, sliced } = this;
    const node = graph.handles.handleOfRow.array[row];
    const world = graph.worlds.values.array.subarray(row * WORLD, (row + 1) * WORLD);
    const known = sliced.get(node);
    const isPosedAlike = !drawable.deformer || known?.version === graph.version;
    if (known?.parts === drawable.parts && isPosedAlike && known.world.every((value, i) => value === world[i]))
      return known.caps;
    const box = exactBox(graph, row, drawable);
    if (!this.mayHaveCaps(box)) return NO_CAPS;
    const made = { world: world.slice(), parts: drawable.parts, version: graph.version };
    const caps = sliceNode(graph, cuts, row, drawable, box);
    if (sliced.size > this.mostSliced) this.forgetDestroyed();
    sliced.set(node, { ...made, caps });
    return caps;
  }

  /** It costs the nodes that the planes pass through, and nothing while the scene stays as it is. */
  on(scene: IndexedGraph, layers: number): CapList {
    const { version } = this.graph;
    const known = this.lists.get(layers);
    if (known?.version === version) return known.list;
    const found: CapList[number][] = [];
    const probe: Probe = { limit: 0, distanceToBox: (box) => (this.mayHaveCaps(box) ? 0 : Infinity) };
    search(scene, probe, { layers }, (_, slot, drawable) => {
      const { castShadow, pickable } = drawable.renderer;
      for (const cap of this.of(slot, drawable)) found.push({ cap, slot, castShadow, pickable });
    });
    found.sort((a, b) => a.cap.rank - b.cap.rank);
    const isSame =
      known?.list.length === found.length &&
      known.list.every(({ cap, slot }, i) => cap === found[i].cap && slot === found[i].slot);
    const list = isSame ? known.list : found;
    this.lists.set(layers, { list, version });
    return list;
  }

  private mayHaveCaps(box: ArrayLike<number>): boolean {
    const { cuts } = this;
    return cuts.keeps(box) && cuts.faces.some(({ cap }, plane) => cap && straddles(cuts.planes, plane, box));
  }

  private forgetDestroyed(): void {
    const { sliced, graph } = this;
    for (const node of sliced.keys()) if (graph.handles.find(node) === 0) sliced.delete(node);
    this.mostSliced = sliced.size * 2 + SPARE_NODES;
  }
}
