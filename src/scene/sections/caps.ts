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
  readonly world: readonly number[];
  /** A drawable gets another list whenever its mesh, a material or its rows change. */
  readonly parts: Drawable['parts'];
  readonly version: number;
}

const NO_CAPS: readonly Cap[] = [];

/** The caps of destroyed nodes are let go of whenever the count has doubled, and grown by this many. */
const SPARE_NODES = 1024;

/**
 * What a frame that may leave some caps out spends on them, in triangles of caps: about 15 ms, for a plane through the
 * benchmark's assembly. The next frame spends twice as much, unless the sections have moved again.
 */
const FIRST_WORK = 5000;
const WORK_OF_NODE = 6;

/** The caps that one placing of the sections makes. Each is made when it is first asked for, and again if its node changes. */
export class Caps {
  private readonly graph: Graph;
  private readonly cuts: Cuts;
  private readonly sliced = new Map<NodeHandle, Sliced>();
  private work = FIRST_WORK;
  private mostSliced = SPARE_NODES;
  /** By the layers of a view. */
  private readonly lists = new Map<number, { list: CapList; version: number }>();

  constructor(graph: Graph, cuts: Cuts) {
    this.graph = graph;
    this.cuts = cuts;
  }

  /** The scene must be up to date. */
  of(row: number, drawable: Drawable): readonly Cap[] {
    return this.known(row, drawable) ?? this.make(row, drawable);
  }

  /** It costs the nodes that the planes pass through, and nothing while the scene stays as it is. */
  on(scene: IndexedGraph, layers: number, mayLeaveSome: boolean): CapList {
    const { graph } = this;
    const old = this.lists.get(layers);
    if (old?.version === graph.version && old.list.isWhole) return old.list;
    const entries: CapList['entries'][number][] = [];
    const add = (caps: readonly Cap[], slot: number, { renderer: { castShadow, pickable } }: Drawable): void => {
      for (const cap of caps) entries.push({ cap, slot, castShadow, pickable });
    };
    const waiting: { row: number; drawable: Drawable; size: number }[] = [];
    const probe: Probe = { limit: 0, distanceToBox: (box) => (this.mayHaveCaps(box) ? 0 : Infinity) };
    search(scene, probe, { layers }, (_, row, drawable) => {
      const caps = this.known(row, drawable);
      if (caps) add(caps, row, drawable);
      else waiting.push({ row, drawable, size: mayLeaveSome ? this.sizeOf(row, drawable) : 0 });
    });

    waiting.sort((a, b) => a.size - b.size);
    for (let work = mayLeaveSome ? this.work : Infinity; work > 0 && waiting.length > 0; ) {
      const { row, drawable } = waiting.pop() as (typeof waiting)[number];
      const caps = this.make(row, drawable);
      add(caps, row, drawable);
      work -= caps.reduce((sum, { triangles }) => sum + triangles.length / 9, WORK_OF_NODE);
    }
    const isWhole = waiting.length === 0;
    this.work = isWhole ? FIRST_WORK : this.work * 2;

    entries.sort((a, b) => a.cap.rank - b.cap.rank);
    const isSame =
      old?.list.isWhole === isWhole &&
      old.list.entries.length === entries.length &&
      old.list.entries.every(({ cap, slot }, i) => cap === entries[i].cap && slot === entries[i].slot);
    const list = isSame ? old.list : { entries, isWhole };
    this.lists.set(layers, { list, version: graph.version });
    return list;
  }

  private known(row: number, { parts, deformer }: Drawable): readonly Cap[] | null {
    const { handles, worlds, version } = this.graph;
    const sliced = this.sliced.get(handles.handleOfRow.array[row]);
    if (sliced?.parts !== parts || (deformer && sliced.version !== version)) return null;
    const { array } = worlds.values;
    for (let i = 0; i < WORLD; i++) if (sliced.world[i] !== array[row * WORLD + i]) return null;
    return sliced.caps;
  }

  private make(row: number, drawable: Drawable): readonly Cap[] {
    const { graph, cuts, sliced } = this;
    const box = exactBox(graph, row, drawable);
    const caps = this.mayHaveCaps(box) ? sliceNode(graph, cuts, row, drawable, box) : NO_CAPS;
    if (sliced.size > this.mostSliced) this.forgetDestroyed();
    const from = { world: graph.worlds.values.item(row), parts: drawable.parts, version: graph.version };
    sliced.set(graph.handles.handleOfRow.array[row], { caps, ...from });
    return caps;
  }

  private sizeOf(row: number, drawable: Drawable): number {
    const box = exactBox(this.graph, row, drawable);
    return box[3] - box[0] + (box[4] - box[1]) + (box[5] - box[2]);
  }

  private mayHaveCaps(box: ArrayLike<number>): boolean {
    const { cuts } = this;
    for (let plane = 0; plane < cuts.faces.length; plane++) {
      if (cuts.faces[plane].cap && straddles(cuts.planes, plane, box)) return cuts.keeps(box);
    }
    return false;
  }

  private forgetDestroyed(): void {
    const { sliced, graph } = this;
    for (const node of sliced.keys()) if (graph.handles.find(node) === 0) sliced.delete(node);
    this.mostSliced = sliced.size * 2 + SPARE_NODES;
  }
}
