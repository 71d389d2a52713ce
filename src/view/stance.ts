import { checkVec3, isList } from '../base/arguments.ts';
import { checkQuaternion, type Frame, frameFromQuaternion, quaternionFromLookAt } from '../base/rotation.ts';
import type { Vec3 } from '../base/vectors.ts';
import type { Graph } from '../graph/graph.ts';
import { type RigidPose, rigidPose } from '../graph/world-space.ts';

const Y = [0, 1, 0];
/** Squared lengths between this and its inverse neither overflow nor vanish when two are multiplied. */
const TINY = 1e-100;
/** Axes that are a milliradian apart or more give a third in one pass, to 13 digits. */
const MIN_SINE_SQUARED = 1e-6;

/** Copies `from` if it is as many finite numbers as `to` holds. */
function copyFinite(from: ArrayLike<number>, to: number[]): boolean {
  if (!isList(from) || from.length !== to.length) return false;
  for (let i = 0; i < to.length; i++) {
    if (!Number.isFinite(from[i])) return false;
    to[i] = from[i];
  }
  return true;
}

/**
 * The pose of a camera or a light, filled in place so that a frame makes no garbage. Input that is degenerate or wrong
 * goes to the general functions, which allocate, and which word the errors. After one, the pose is undefined.
 */
export class Stance implements RigidPose {
  readonly position: Vec3 = [0, 0, 0];
  readonly frame: Frame = frameFromQuaternion([0, 0, 0, 1]);
  private readonly quaternion = [0, 0, 0, 1];

  /** As `rigidPose`. */
  follow(graph: Graph, row: number): this {
    const { position, frame } = this;
    const at = graph.worlds.resolve(row);
    const worlds = graph.worlds.values.array;
    for (let axis = 0; axis < 3; axis++) {
      frame[1][axis] = worlds[at + axis * 4 + 1];
      frame[2][axis] = worlds[at + axis * 4 + 2];
      position[axis] = worlds[at + axis * 4 + 3];
    }
    if (!this.square()) this.setFrame(rigidPose(graph, row).frame);
    return this;
  }

  moveTo(position: ArrayLike<number>): void {
    if (!copyFinite(position, this.position)) checkVec3('position', position);
  }

  turnTo(quaternion: ArrayLike<number>): void {
    const q = this.quaternion;
    const areFinite = copyFinite(quaternion, q);
    const x = q[0];
    const y = q[1];
    const z = q[2];
    const w = q[3];
    const k = 2 / (x * x + y * y + z * z + w * w);
    if (!(areFinite && k > TINY && k < 1 / TINY)) {
      this.setFrame(frameFromQuaternion(checkQuaternion('quaternion', quaternion)));
      return;
    }
    const { 0: right, 1: up, 2: back } = this.frame;
    right[0] = 1 - k * (y * y + z * z);
    right[1] = k * (x * y + z * w);
    right[2] = k * (x * z - y * w);
    up[0] = k * (x * y - z * w);
    up[1] = 1 - k * (x * x + z * z);
    up[2] = k * (y * z + x * w);
    back[0] = k * (x * z + y * w);
    back[1] = k * (y * z - x * w);
    back[2] = 1 - k * (x * x + y * y);
  }

  lookAt(target: ArrayLike<number>, up: ArrayLike<number> = Y): void {
    const { position, frame } = this;
    if (copyFinite(up, frame[1]) && copyFinite(target, frame[2])) {
      for (let axis = 0; axis < 3; axis++) frame[2][axis] = position[axis] - frame[2][axis];
      if (this.square()) return;
    }
    this.setFrame(frameFromQuaternion(quaternionFromLookAt(position, target, up)));
  }

  private setFrame(frame: Frame): void {
    for (let i = 0; i < 9; i++) this.frame[i % 3][(i / 3) | 0] = frame[i % 3][(i / 3) | 0];
  }

  /** Makes the frame's Z a unit, and its other axes follow from that and its Y. Returns false if they cannot. */
  private square(): boolean {
    const { 0: right, 1: up, 2: back } = this.frame;
    let upSquared = 0;
    let backSquared = 0;
    let rightSquared = 0;
    for (let i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
      right[i] = up[j] * back[k] - up[k] * back[j];
      upSquared += up[i] * up[i];
      backSquared += back[i] * back[i];
      rightSquared += right[i] * right[i];
    }
    const inRange = upSquared > TINY && backSquared > TINY && upSquared + backSquared < 1 / TINY;
    if (!(inRange && rightSquared > upSquared * backSquared * MIN_SINE_SQUARED)) return false;
    for (let i = 0; i < 3; i++) {
      right[i] /= Math.sqrt(rightSquared);
      back[i] /= Math.sqrt(backSquared);
    }
    for (let i = 0, j = 1, k = 2; i < 3; j = k, k = i++) up[i] = back[j] * right[k] - back[k] * right[j];
    return true;
  }
}
