// The two components that deform a mesh.
import { checkArray, checkInteger, checkObject } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type { NodeHandle, SkeletonHandle } from '../../base/handles.ts';
import { MAX_JOINTS, MAX_MORPH_TARGETS } from '../../base/limits.ts';
import { SparseStore } from '../../graph/components/sparse-store.ts';
import type { Graph } from '../../graph/graph.ts';
import { nodeOrNull } from '../../graph/references.ts';
import { checkFloats } from '../../graph/resources/geometry-attributes.ts';
import { checkHandles } from './animation.ts';
import { type Deformers, deformersOf } from './deformers.ts';
import { LiveStore } from './live-store.ts';
import { perGraph } from './per-graph.ts';

/** Lets joints place the vertices of a node's mesh. As in glTF, the node's own transform then does not. */
export interface SkinOptions {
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
  readonly weights: readonly number[];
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

  /** Changes one weight of a live node in place, to `value[0]`. The node gets the component, or more weights, if it needs them. */
  writeWeight(node: NodeHandle, index: number, value: Float64Array): void {
    const deformer = this.deformers.byNode.get(node);
    if (!deformer?.weights || index >= deformer.weights.length) {
      this.lengthen(node, index + 1);
      this.writeWeight(node, index, value);
    } else if (deformer.weights[index] !== value[0]) {
      this.willChange(node);
      deformer.weights[index] = value[0];
      deformer.weightsChanged = true;
      deformer.touch();
    }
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
