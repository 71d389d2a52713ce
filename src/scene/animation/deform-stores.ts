// The stores of the two components that deform a mesh.
import type { NodeHandle } from '../../base/handles.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { nodeOrNull } from '../../graph/references.ts';
import { type Morph, type MorphOptions, makeMorph, makeSkin, type Skin, type SkinOptions } from './deform-values.ts';
import { type Deformers, deformersOf } from './deformers.ts';
import { LiveStore } from './live-store.ts';
import type { NodeDeformer } from './node-deformer.ts';

/** The slots that hold morph weights of one node. */
export interface WeightRun {
  readonly node: NodeHandle;
  readonly slots: number[];
  /** The morph target of each. */
  readonly indices: number[];
  /** One more than the highest of those. */
  length: number;
}

class MorphStore extends LiveStore<MorphOptions, Morph> {
  private readonly deformers: Deformers;

  constructor(graph: Graph) {
    const deformers = deformersOf(graph);
    super(graph, { name: 'helio.morph', make: makeMorph, changed: (node, morph) => deformers.setMorph(node, morph) });
    this.deformers = deformers;
  }

  /**
   * Changes weights in place, each to the first of its slot's 4 doubles, which start at `from`. The node
   * gets the component, or more weights, if it needs them. That may grow the heap, so the array is read after it.
   */
  writeWeights(
    { node, slots, indices, length }: WeightRun,
    source: { readonly array: Float64Array },
    from: number,
  ): void {
    if (this.graph.handles.find(node) === 0) return;
    if ((this.deformers.byNode.get(node)?.weights?.length ?? 0) < length) this.lengthen(node, length);
    const deformer = this.deformers.byNode.get(node) as NodeDeformer;
    const weights = deformer.weights as Float64Array;
    const { array } = source;
    let i = 0;
    while (i < slots.length && weights[indices[i]] === array[from + slots[i] * 4]) i++;
    if (i === slots.length) return;
    this.willChange(node);
    for (; i < slots.length; i++) weights[indices[i]] = array[from + slots[i] * 4];
    deformer.weightsChanged = true;
    deformer.touch();
  }

  protected takeNewer(node: NodeHandle): Morph | null {
    const deformer = this.deformers.byNode.get(node);
    if (!deformer?.weightsChanged || !deformer.weights) return null;
    deformer.weightsChanged = false;
    return { weights: Object.freeze(Array.from(deformer.weights)) };
  }

  private lengthen(node: NodeHandle, length: number): void {
    const old = this.peek(node)?.weights ?? [];
    this.set(node, { weights: Array.from({ length }, (_, i) => old[i] ?? 0) });
  }
}

export const morphStore = /* @__PURE__ */ perGraph((graph) => new MorphStore(graph));

export const skinStore = /* @__PURE__ */ perGraph(
  (graph) =>
    new SparseStore<SkinOptions, Skin>(graph, {
      name: 'helio.skin',
      make: makeSkin,
      mapReferences: ({ skeleton, joints }, to) => ({
        skeleton: to.resource(skeleton, 'skeleton'),
        joints: joints.map((node) => nodeOrNull(to, node)),
      }),
      changed: (node, skin) => deformersOf(graph).setSkin(node, skin),
    }),
);
