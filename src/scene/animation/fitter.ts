import type { Drawable } from '../../graph/drawable.ts';
import { reshapeInPlace } from '../../graph/drawable-table.ts';
import type { Graph } from '../../graph/graph.ts';
import { animationKernels } from '../../kernels/animation/kernels.ts';
import {
  BONE,
  FIT,
  FIT_BASIS,
  FIT_BOX,
  FIT_CELL,
  FIT_LOOSE,
  FIT_MORPH,
  JOINT,
  JOINT_MATRIX,
  POSE_HEADER,
  POSE_JOINTS,
  POSE_TARGETS,
} from '../../kernels/animation/layout.ts';
import type { AnimationKernels } from '../../kernels/animation/signatures.ts';
import { WORLD } from '../../kernels/layout.ts';
import type { Arena } from '../../memory/arena.ts';
import { Column } from '../../memory/column.ts';
import { invert } from './in-place-math.ts';
import type { NodeDeformer } from './node-deformer.ts';
import type { Rig } from './rigs.ts';

/** A skin's box is padded by this share of its reach from its cell, which covers some 16 roundings of a float. */
const PADDING = 1e-6;

/** Computes a node's joint matrices, and the box around its pose. The box is in the node's space, as any mesh's is. */
export class Fitter {
  private readonly graph: Graph;
  private readonly arena: Arena;
  private readonly code: { readonly kernels: AnimationKernels };
  private readonly work: Column<Float64Array>;
  /** The turn and scale from the world to the node, as three rows of three. */
  private readonly inverse = new Float64Array(9);
  /** What the morph weights add to the centre of any box, then to its half size. */
  private readonly shift = new Float64Array(6);

  constructor(graph: Graph, arena: Arena) {
    this.graph = graph;
    this.arena = arena;
    this.code = animationKernels(graph.machine);
    this.work = new Column(graph.machine.heap, Float64Array, FIT);
    this.work.resize(1);
  }

  /** The world matrices of the node and its joints must be up to date. */
  fit(deformer: NodeDeformer): void {
    const { drawable, rig, bounds } = deformer;
    if (!drawable || !rig) return;
    const { min, max } = bounds;
    const { shift } = this;
    const rest = drawable.restBounds;
    deformer.revision++;
    this.listTargets(deformer, rig);
    for (let axis = 0; axis < 3; axis++) {
      const follows = rest !== null && rig.hasUnskinned;
      min[axis] = follows ? rest.min[axis] + shift[axis] - shift[axis + 3] : Infinity;
      max[axis] = follows ? rest.max[axis] + shift[axis] + shift[axis + 3] : -Infinity;
    }
    if (rig.boneCount > 0) this.addBones(deformer, drawable, rig);
    const size = max[0] - min[0] + (max[1] - min[1]) + (max[2] - min[2]);
    reshapeInPlace(this.graph.drawables, drawable, size >= 0 && size < Infinity ? bounds : null);
  }

  /** Writes the weights that count to the pose, and sums their shifts. */
  private listTargets({ weights, poseAddress }: NodeDeformer, { shifts, targetCount, boneCount }: Rig): void {
    const { i32, f32 } = this.graph.machine.heap;
    const { shift } = this;
    const pose = poseAddress >> 2;
    const list = pose + POSE_HEADER + boneCount * JOINT_MATRIX;
    let active = 0;
    for (let i = 0; i < 6; i++) shift[i] = 0;
    for (let target = 0; weights && target < weights.length && target < targetCount; target++) {
      if (weights[target] === 0) continue;
      i32[list + active * 2] = target;
      f32[list + active++ * 2 + 1] = weights[target];
      for (let axis = 0; axis < 3; axis++) {
        shift[axis] += weights[target] * shifts[target * 6 + axis];
        shift[axis + 3] += Math.abs(weights[target]) * shifts[target * 6 + 3 + axis];
      }
    }
    i32[pose + POSE_JOINTS] = boneCount;
    i32[pose + POSE_TARGETS] = active;
  }

  private addBones(deformer: NodeDeformer, { anchor }: Drawable, rig: Rig): void {
    const { handles, worlds, machine } = this.graph;
    const { f32, f64 } = machine.heap;
    const { inverse, shift } = this;
    const { bounds } = deformer;
    const row = handles.rowOfLive(deformer.node);
    const world = (worlds.values.address >> 3) + row * WORLD;
    const fit = this.work.address >> 3;
    invert(f64, world, inverse);
    for (let axis = 0; axis < 3; axis++) {
      f64[fit + FIT_LOOSE + axis * 5] = 1;
      f64[fit + FIT_LOOSE + axis * 4 + 3] = anchor[axis];
      for (let i = 0; i < 3; i++) f32[(fit + FIT_BASIS) * 2 + axis * 4 + i] = inverse[axis * 3 + i];
      f32[(fit + FIT_MORPH) * 2 + axis] = shift[axis];
      f32[(fit + FIT_MORPH) * 2 + 4 + axis] = shift[axis + 3];
    }
    this.chooseCell(deformer, rig, row);
    this.code.kernels.poseSkin(
      deformer.jointsAddress,
      rig.boneCount,
      this.arena.address(rig.place),
      row,
      handles.rowOfIndex.address,
      worlds.values.address,
      this.work.address,
      deformer.poseAddress + POSE_HEADER * 4,
    );

    const box = (fit + FIT_BOX) * 2;
    let reach = 0;
    for (let axis = 0; axis < 3; axis++) reach = Math.max(reach, -f32[box + axis], f32[box + 4 + axis]);
    for (let axis = 0; axis < 3; axis++) {
      let start = 0;
      for (let i = 0; i < 3; i++) start += inverse[axis * 3 + i] * (f64[fit + FIT_CELL + i] - f64[world + i * 4 + 3]);
      bounds.min[axis] = Math.min(bounds.min[axis], start + f32[box + axis] - reach * PADDING);
      bounds.max[axis] = Math.max(bounds.max[axis], start + f32[box + 4 + axis] + reach * PADDING);
    }
  }

  /** Near where the first bone takes the anchor, wherever the mesh's own node is. It is whole, and fits a float. */
  private chooseCell({ jointsAddress, poseAddress }: NodeDeformer, rig: Rig, ownRow: number): void {
    const { handles, worlds, machine } = this.graph;
    const { i32, f32, f64 } = machine.heap;
    const fit = this.work.address >> 3;
    const bone = rig.usedBones[0];
    const row = handles.find(i32[(jointsAddress >> 2) + bone * JOINT]);
    const map = row === 0 ? fit + FIT_LOOSE : (this.arena.address(rig.place) >> 3) + bone * BONE;
    for (let axis = 0; axis < 3; axis++) {
      const at = (worlds.values.address >> 3) + (row || ownRow) * WORLD + axis * 4;
      const point = f64[at] * f64[map + 3] + f64[at + 1] * f64[map + 7] + f64[at + 2] * f64[map + 11] + f64[at + 3];
      f64[fit + FIT_CELL + axis] = f32[(poseAddress >> 2) + axis] = Math.fround(Math.trunc(point));
    }
  }
}
