import type { NodeHandle } from '../base/handles.ts';
import { IntList } from '../base/int-list.ts';
import type { Light } from '../graph/components/light.ts';
import type { Graph } from '../graph/graph.ts';
import { Watch } from '../graph/watch.ts';
import { WORLD } from '../kernels/layout.ts';
import { BoxTree, type TreeOwner } from './box-tree.ts';
import { addBox, EntryList } from './entry-list.ts';
import type { IndexedGraph } from './indexed-graph.ts';
import type { PagePool } from './page-pool.ts';

/** Writes the centre and radius of the least sphere around what a point or spot of finite range lights. */
function lightSphere(worlds: Float64Array, row: number, light: Light, out: Float64Array): void {
  const at = row * WORLD;
  const axisLength = Math.sqrt(worlds[at + 2] ** 2 + worlds[at + 6] ** 2 + worlds[at + 10] ** 2);
  let ahead = 0;
  out[3] = light.range;
  if (light.type === 'spot' && axisLength > 0) {
    // A narrow cone's sphere passes through its tip and its rim; a wide one's has the rim as its equator.
    const cosine = Math.cos(light.outerAngle);
    const narrow = light.outerAngle < Math.PI / 4;
    out[3] = narrow ? light.range / (2 * cosine) : light.range * Math.sin(light.outerAngle);
    ahead = (narrow ? out[3] : light.range * cosine) / axisLength;
  }
  for (let axis = 0; axis < 3; axis++) out[axis] = worlds[at + axis * 4 + 3] - worlds[at + axis * 4 + 2] * ahead;
}

/** Made when first asked for. It is right from the scene's next update on. */
export function lightIndexOf({ graph, index }: IndexedGraph): LightIndex {
  index.lights ??= new LightIndex(graph, index.pool);
  return index.lights;
}

/** The lights of a scene, by the space that they reach. */
export class LightIndex implements TreeOwner {
  readonly tree: BoxTree;
  /** Directional lights, and others that reach everywhere. */
  readonly unbounded = new Set<NodeHandle>();
  private readonly entries = new Map<NodeHandle, number>();
  private readonly changed = new Set<NodeHandle>();
  private readonly watch: Watch;
  /** A list, because clearing a set allocates. */
  private readonly moved = new IntList();
  private readonly intoMoved = { add: (node: NodeHandle) => this.moved.push(node) };
  private readonly scratch = new EntryList();
  private readonly sphere = new Float64Array(4);
  private readonly box = new Float64Array(6);
  private readonly graph: Graph;

  constructor(graph: Graph, pool: PagePool) {
    this.graph = graph;
    this.tree = new BoxTree(pool, 'lights', this);
    this.watch = new Watch(graph);
    graph.changedLights = this.changed;
    this.placeAnew();
    if (this.changed.size > 0) graph.version++;
  }

  /** Has the next `settle` place every light, as when the origin has moved. */
  placeAnew(): void {
    for (const node of this.graph.lights.values.keys()) this.changed.add(node);
  }

  entryPlaced(_tree: BoxTree, node: NodeHandle, entry: number): void {
    this.entries.set(node, entry);
  }

  treeChanged(): void {}

  /** Follows the lights that were set, moved or destroyed. */
  settle(origin: ArrayLike<number>): void {
    const { lights } = this.graph;
    const { moved, changed } = this;
    this.watch.collect(lights, this.intoMoved);
    for (let i = 0; i < moved.length; i++) {
      const node = moved.array[i];
      // One that was also set waits its turn below.
      if (!changed.has(node)) this.place(node, lights.values.get(node), origin);
    }
    moved.length = 0;
    if (changed.size === 0) return;
    for (const node of changed) this.place(node, lights.values.get(node), origin);
    changed.clear();
  }

  private place(node: NodeHandle, light: Light | undefined, origin: ArrayLike<number>): void {
    const entry = this.entries.get(node);
    if (light && this.bound(node, light, origin)) {
      this.unbounded.delete(node);
      if (entry === undefined) this.tree.insert(this.scratch, 0);
      else this.tree.replace(entry, this.scratch);
      return;
    }
    if (entry !== undefined) this.tree.remove(entry);
    this.entries.delete(node);
    if (light) this.unbounded.add(node);
    else this.unbounded.delete(node);
  }

  /** Puts the light's box in `scratch`, if it has one. */
  private bound(node: NodeHandle, light: Light, origin: ArrayLike<number>): boolean {
    if (light.type === 'directional' || light.range === Infinity) return false;
    const { sphere, box, scratch } = this;
    const row = this.graph.handles.rowOfLive(node);
    this.watch.add(row);
    lightSphere(this.graph.worlds.values.array, row, light, sphere);
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = sphere[axis] - sphere[3];
      box[axis + 3] = sphere[axis] + sphere[3];
    }
    scratch.length = 0;
    return addBox(scratch, box, origin, node, 1);
  }
}
