// The two components that deform a mesh.
import { checkArray, checkInteger, checkObject } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type { NodeHandle, SkeletonHandle } from '../../base/handles.ts';
import { MAX_JOINTS, MAX_MORPH_TARGETS } from '../../base/limits.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import { nodeOrNull } from '../../graph/references.ts';
import { checkFloats } from '../../graph/resources/geometry-attributes.ts';
import { checkHandles } from './animation.ts';
import { type Deformers, deformersOf } from './deformers.ts';
import { LiveStore } from './live-store.ts';
import type { NodeDeformer } from './node-deformer.ts';

/** Lets joints place the vertices of a node's mesh. As in glTF, the node's own transform then does not. */
export interface SkinOptions {
  /** The bind pose of the joints. */
  skeleton: SkeletonHandle;
  /** A node for each joint of the skeleton. The vertices of one that is null or destroyed follow the mesh's node. */
  joints: readonly (NodeHandle | null)[];
}

/** A skin as the scene keeps it. */
export type Skin = Readonly<SkinOptions>;

/** How much of each morph target a node's mesh shows. */
export interface MorphOptions {
  /** Any numbers, also below 0 and above 1. A target past the last has a weight of 0. */
  weights: ArrayLike<number>;
}

/** Morph weights as the scene keeps them. */
export interface Morph {
  /** One for each morph target, in order. */
  readonly weights: readonly number[];
}

/** The slots that hold morph weights of one node. */
export interface WeightRun {
  readonly node: NodeHandle;
  readonly slots: number[];
  /** The morph target of each. */
  readonly indices: number[];
  /** One more than the highest of those. */
  length: number;
}

export function makeSkin(options: SkinOptions): Skin {
  const joints = checkHandles('joints', checkObject('skin', options).joints);
  if (joints.length > MAX_JOINTS) throw invalid('joints', `up to ${MAX_JOINTS}`, joints);
  return { skeleton: checkInteger('skeleton', options.skeleton), joints };
}

export function makeMorph(options: MorphOptions): Morph {
  const weights = checkArray('weights', checkObject('morph', options).weights);
  if (weights.length > MAX_MORPH_TARGETS) throw invalid('weights', `up to ${MAX_MORPH_TARGETS}`, weights);
  checkFloats('weights', weights);
  return { weights: Object.freeze(weights) };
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
