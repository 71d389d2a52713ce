import { emptyBox } from '../../base/affine.ts';
import type { Vec3 } from '../../base/vectors.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import type { Skeleton } from '../../graph/resources/skeleton.ts';
import { BONE, BONE_BOX } from '../../kernels/animation/layout.ts';
import type { Arena } from '../../memory/arena.ts';
import type { Heap } from '../../memory/heap.ts';

/** What the nodes that deform the same geometries with the same skeleton share. */
export interface Rig {
  readonly key: string;
  /** One more than the highest joint that moves a vertex; 0 without a skin. */
  readonly boneCount: number;
  /** The joints that move a vertex, ascending. */
  readonly usedBones: readonly number[];
  /** Whether some geometry has no joints, and so follows its node. */
  readonly hasUnskinned: boolean;
  readonly targetCount: number;
  /** For each morph target, the centre and then the half size of the box around its shifts. */
  readonly shifts: Float64Array;
  /** Of the bones; see kernels/animation/layout.ts. */
  readonly place: number;
  users: number;
}

export class Rigs {
  private readonly byKey = new Map<string, Rig>();
  private readonly serials = new WeakMap<object, number>();
  private serial = 0;
  private readonly heap: Heap;
  private readonly arena: Arena;

  constructor(heap: Heap, arena: Arena) {
    this.heap = heap;
    this.arena = arena;
  }

  /** A bone maps vertices that are given from `anchor`. `skeleton` is null for a node with no skin. */
  acquire(geometries: readonly Geometry[], anchor: Readonly<Vec3>, skeleton: Skeleton | null): Rig {
    const key = [skeleton ? this.serialOf(skeleton) : 0, ...geometries.map((each) => this.serialOf(each))].join();
    const rig = this.byKey.get(key) ?? this.build(key, geometries, anchor, skeleton);
    this.byKey.set(key, rig);
    rig.users++;
    return rig;
  }

  release(rig: Rig): void {
    if (--rig.users > 0) return;
    this.byKey.delete(rig.key);
    this.arena.give(rig.place, rig.boneCount * BONE + 1);
  }

  private serialOf(value: object): number {
    if (!this.serials.has(value)) this.serials.set(value, ++this.serial);
    return this.serials.get(value) as number;
  }

  private build(key: string, geometries: readonly Geometry[], anchor: Readonly<Vec3>, skeleton: Skeleton | null): Rig {
    const boxes = skeleton ? boneBoxes(geometries, anchor) : [];
    const place = this.arena.take(boxes.length * BONE + 1);
    const { f32, f64 } = this.heap;
    const usedBones: number[] = [];
    for (let bone = 0, at = this.arena.address(place) >> 3; bone < boxes.length; bone++, at += BONE) {
      const box = boxes[bone];
      const floats = (at + BONE_BOX) * 2;
      f32[floats + 4] = -1;
      if (!box) continue;
      usedBones.push(bone);
      const matrix = (skeleton as Skeleton).inverseBindMatrices.subarray(bone * 16, bone * 16 + 16);
      for (let axis = 0; axis < 3; axis++) {
        const [x, y, z, w] = [0, 4, 8, 12].map((column) => matrix[column + axis] ?? 0);
        f64.set([x, y, z, w + x * anchor[0] + y * anchor[1] + z * anchor[2]], at + axis * 4);
        f32[floats + axis] = (box[axis] + box[axis + 3]) / 2;
        f32[floats + 4 + axis] = (box[axis + 3] - box[axis]) / 2;
      }
      f32[floats + 3] = 1;
    }
    const hasUnskinned = !skeleton || geometries.some(({ joints }) => joints === null);
    const shifts = shiftBoxes(geometries);
    return {
      key,
      boneCount: boxes.length,
      usedBones,
      hasUnskinned,
      targetCount: shifts.length / 6,
      shifts,
      place,
      users: 0,
    };
  }
}

/**
 * The box around the vertices that each joint moves, from the anchor. A skinned vertex is an average
 * of where its joints would put it, so it lies within any box that holds those joints' boxes.
 */
function boneBoxes(geometries: readonly Geometry[], anchor: Readonly<Vec3>): (number[] | undefined)[] {
  const boxes: (number[] | undefined)[] = [];
  for (const { joints, weights, positions, origin, vertexCount } of geometries) {
    if (!joints || !weights) continue;
    const width = joints.length / vertexCount;
    for (let i = 0; i < joints.length; i++) {
      if (weights[i] === 0) continue;
      const box = boxes[joints[i]] ?? emptyBox();
      boxes[joints[i]] = box;
      const vertex = Math.floor(i / width) * 3;
      for (let axis = 0; axis < 3; axis++) {
        const value = positions[vertex + axis] + (origin[axis] - anchor[axis]);
        if (value < box[axis]) box[axis] = value;
        if (value > box[axis + 3]) box[axis + 3] = value;
      }
    }
  }
  return boxes;
}

function shiftBoxes(geometries: readonly Geometry[]): Float64Array {
  const count = geometries.reduce((most, { morphTargets }) => Math.max(most, morphTargets.length), 0);
  const shifts = new Float64Array(count * 6);
  for (let target = 0; target < count; target++) {
    const box = emptyBox();
    for (const { morphTargets } of geometries) {
      const values = morphTargets[target]?.positions ?? new Float32Array(3);
      for (let i = 0; i < values.length; i++) {
        box[i % 3] = Math.min(box[i % 3], values[i]);
        box[(i % 3) + 3] = Math.max(box[(i % 3) + 3], values[i]);
      }
    }
    for (let axis = 0; axis < 3; axis++) {
      shifts[target * 6 + axis] = (box[axis] + box[axis + 3]) / 2;
      shifts[target * 6 + 3 + axis] = (box[axis + 3] - box[axis]) / 2;
    }
  }
  return shifts;
}
