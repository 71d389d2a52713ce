/**
 * The hot loops of animation, under the same rules as `Kernels`; `layout.ts` describes the records.
 * A time or a weight is passed by its address, because a double in a call would be boxed.
 */
export interface AnimationKernels {
  /** Writes the value of each of a clip's lanes. Before the first key and after the last, it is that key's. */
  sampleLanes(clip: number, count: number, time: number, out: number): void;
  /**
   * Mixes each sample into the value of its slot, which `map` names. `shares` has a double per slot:
   * the weight of what the value holds so far, taken as 0 if it is less. `weight` is added to it.
   */
  blendLanes(
    samples: number,
    count: number,
    map: number,
    slots: number,
    values: number,
    shares: number,
    weight: number,
  ): void;
  /** Writes the values of the slots that are parts of poses, marks the rows that they change, and returns how many did. */
  writePoses(
    slots: number,
    count: number,
    values: number,
    rowOfIndex: number,
    positions: number,
    quaternions: number,
    scales: number,
    flags: number,
    dirty: number,
  ): number;

  /** Returns 1 if any joint is dirty, or has another row than it last had. */
  jointsMoved(joints: number, count: number, rowOfIndex: number, dirty: number): number;
  /** Writes each joint's row and matrix, and the box around the bones. `row` is that of the mesh's node. */
  poseSkin(
    joints: number,
    count: number,
    bones: number,
    row: number,
    rowOfIndex: number,
    worlds: number,
    fit: number,
    matrices: number,
  ): void;
}
