import type { NodeHandle } from '../../base/handles.ts';
import type { Graph } from '../../graph/graph.ts';
import { perGraph } from '../../graph/per-graph.ts';
import type { DeformStage } from '../../graph/plugs.ts';
import { animationKernels } from '../../kernels/animation/kernels.ts';
import type { AnimationKernels } from '../../kernels/animation/signatures.ts';
import { BATCH } from '../../kernels/layout.ts';
import { Arena } from '../../memory/arena.ts';
import type { Morph, Skin } from './deform-values.ts';
import { Fitter } from './fitter.ts';
import { NodeDeformer } from './node-deformer.ts';
import { PosedGeometries } from './posed-geometries.ts';
import { Rigs } from './rigs.ts';

/**
 * The nodes of a scene that have a skin or morph weights. Each has a drawable of its own, for the
 * sake of its bounds. Those of one mesh still meet in one draw, as all do that draw the same.
 */
export class Deformers implements DeformStage {
  readonly graph: Graph;
  readonly byNode = new Map<NodeHandle, NodeDeformer>();
  readonly arena: Arena;
  /** Apart from all else, so that a renderer can mirror it. */
  readonly poses: Arena;
  readonly rigs: Rigs;
  readonly fitter: Fitter;
  readonly posed: PosedGeometries;
  private readonly all: NodeDeformer[] = [];
  /** The first `queued` wait to be fitted. The list keeps its room. */
  private readonly queue: (NodeDeformer | null)[] = [];
  private queued = 0;
  private fitted = 0;
  private readonly code: { readonly kernels: AnimationKernels };

  constructor(graph: Graph) {
    const { machine } = graph;
    this.graph = graph;
    this.arena = new Arena(machine.heap);
    this.poses = new Arena(machine.heap);
    this.rigs = new Rigs(machine.heap, this.arena);
    this.fitter = new Fitter(graph, this.arena);
    this.posed = new PosedGeometries(graph, this.arena);
    this.code = animationKernels(machine);
    graph.plugs.deformers = this;
  }

  get poseWords(): Int32Array | null {
    return this.all.length > 0 ? this.poses.words : null;
  }

  setSkin(node: NodeHandle, skin: Skin | null): void {
    const deformer = this.open(node);
    deformer.setSkin(skin);
    this.closeIfUnused(deformer);
  }

  setMorph(node: NodeHandle, morph: Morph | null): void {
    const deformer = this.open(node);
    if (morph && deformer.weights?.length === morph.weights.length) deformer.weights.set(morph.weights);
    else deformer.weights = morph && Float64Array.from(morph.weights);
    deformer.weightsChanged = false;
    deformer.touch();
    this.closeIfUnused(deformer);
  }

  meshChanged(row: number): void {
    const { handles, meshRenderers, drawables } = this.graph;
    const deformer = this.byNode.get(handles.handleOfRow.array[row]);
    if (!deformer) return;
    const shared = meshRenderers.drawableAt(row);
    // Rows repeat the mesh at rest.
    deformer.drawable = shared && !shared.bulk ? drawables.acquirePrivate(shared.renderer) : null;
    if (deformer.drawable) {
      deformer.drawable.deformer = deformer;
      meshRenderers.assign(row, deformer.drawable);
    }
    deformer.resourceChanged();
  }

  enqueue(deformer: NodeDeformer): void {
    if (deformer.queued) return;
    deformer.queued = true;
    this.queue[this.queued++] = deformer;
  }

  findMoved(): void {
    const { all, queue } = this;
    for (let i = 0; i < this.queued; i++) queue[i]?.prepare();
    for (let i = 0; i < all.length; i++) if (!all[i].queued && this.hasMoved(all[i])) this.enqueue(all[i]);
  }

  /** Whether the node has a skin, and it or a joint is marked dirty, or a joint came or went. */
  hasMoved({ rig, node, jointsAddress }: NodeDeformer): boolean {
    const { handles, worlds } = this.graph;
    if (rig === null || rig.boneCount === 0) return false;
    if (worlds.dirty.has(handles.rowOfLive(node))) return true;
    return (
      this.code.kernels.jointsMoved(jointsAddress, rig.boneCount, handles.rowOfIndex.address, worlds.dirty.address) !==
      0
    );
  }

  fitBatch(): number {
    const { handles, rows, changeSets } = this.graph;
    let count = 0;
    while (count < BATCH && this.fitted < this.queued) {
      const deformer = this.queue[this.fitted] as NodeDeformer;
      this.queue[this.fitted++] = null;
      deformer.queued = false;
      if (!deformer.drawable) continue;
      this.fitter.fit(deformer);
      const row = handles.rowOfLive(deformer.node);
      rows.batch.array[count++] = row;
      changeSets?.publishRow(row);
    }
    if (count === 0) this.fitted = this.queued = 0;
    return count;
  }

  private open(node: NodeHandle): NodeDeformer {
    let deformer = this.byNode.get(node);
    if (deformer) return deformer;
    deformer = new NodeDeformer(this, node);
    deformer.index = this.all.push(deformer) - 1;
    this.byNode.set(node, deformer);
    this.meshChanged(this.graph.handles.rowOfLive(node));
    return deformer;
  }

  private closeIfUnused(deformer: NodeDeformer): void {
    if (deformer.skin || deformer.weights) return;
    const { handles, meshRenderers, drawables } = this.graph;
    const { node, drawable, index } = deformer;
    const last = this.all.pop() as NodeDeformer;
    if (last !== deformer) this.all[index] = last;
    last.index = index;
    this.byNode.delete(node);
    this.posed.forget(deformer);
    deformer.drawable = null;
    deformer.dropRig();
    if (drawable) meshRenderers.assign(handles.rowOfLive(node), drawables.acquire(drawable.renderer));
  }
}

export const deformersOf = /* @__PURE__ */ perGraph((graph) => new Deformers(graph));
