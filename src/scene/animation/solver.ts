import { decompose } from '../../base/decompose.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { frameFromAxes } from '../../base/rotation.ts';
import type { Vec3 } from '../../base/vectors.ts';
import type { Graph } from '../../graph/graph.ts';
import { SHEARED, WORLD } from '../../kernels/layout.ts';
import type { Constraint } from './constraint.ts';
import { applyBasis, invert, squareUp, turnFrame, writeTurn } from './in-place-math.ts';

/** A constraint as numbers in typed arrays. Those of a frozen list are boxed, and of many shapes. */
export interface Rules {
  /** Of `parent`, `copyPosition`, `copyRotation`, `lookAt` and `copyScale`; 0 for none. */
  readonly targets: Int32Array;
  readonly settings: readonly Float64Array[];
}

const [PARENT, POSITION, ROTATION, LOOK, SCALE] = [0, 1, 2, 3, 4];
// In `settings`, after a rule's own place, which holds its offset: the parent's turn and scale, and the look's up.
const [PARENT_TURN, PARENT_SCALE, LOOK_UP] = [5, 6, 7];
/** Axes nearer than this to a right angle are taken as square. */
const SHEAR_TOLERANCE = 1e-9;

export function rulesOf({ parent, copyPosition, copyRotation, lookAt, copyScale }: Constraint): Rules {
  const offsets = [parent?.position, copyPosition?.offset, copyRotation?.offset, lookAt?.offset, copyScale?.offset];
  return {
    targets: Int32Array.from([parent, copyPosition, copyRotation, lookAt, copyScale], (rule) => rule?.target ?? 0),
    settings: [...offsets, parent?.quaternion, parent?.scale, lookAt?.up].map((each) => new Float64Array(each ?? [])),
  };
}

/** Works out the local pose that a node's rules ask for. It writes only a pose that differs, so what stands still costs no update. */
export class Solver {
  private readonly graph: Graph;
  private readonly position = new Float64Array(3);
  private readonly quaternion = new Float64Array(4);
  private readonly scale = new Float64Array(3);
  private readonly above = new Float64Array(WORLD);
  private readonly inverse = new Float64Array(9);
  /** The axes of a target, or those that the node is to have; then its position. */
  private readonly frame = new Float64Array(12);
  private readonly axes = new Float64Array(9);

  constructor(graph: Graph) {
    this.graph = graph;
  }

  solve(node: NodeHandle, { targets, settings }: Rules): void {
    const { handles, hierarchy, worlds, poses } = this.graph;
    const { position, quaternion, scale, above, frame } = this;
    const row = handles.rowOfLive(node);
    const parent = worlds.resolve(hierarchy.parent(row));
    for (let i = 0; i < WORLD; i++) above[i] = worlds.values.array[parent + i];
    invert(above, 0, this.inverse);
    // Under a parent of zero scale, no local pose has any effect.
    if (!areFinite(this.inverse)) return;
    for (let i = 0; i < 4; i++) quaternion[i] = poses.quaternions.array[row * 4 + i];
    for (let i = 0; i < 3; i++) position[i] = poses.positions.array[row * 3 + i];
    for (let i = 0; i < 3; i++) scale[i] = poses.scales.array[row * 3 + i];

    const adopts = this.read(targets[PARENT]);
    const shear = adopts ? this.standUnder(settings) : null;
    if (this.read(targets[POSITION])) {
      for (let i = 0; i < 3; i++) position[i] = frame[9 + i] - above[i * 4 + 3] + settings[POSITION][i];
      applyBasis(this.inverse, position, 0);
    }
    if (this.read(targets[ROTATION])) this.turnTo(settings[ROTATION]);
    if (this.read(targets[LOOK]) && this.aim(settings[LOOK_UP])) this.turnTo(settings[LOOK]);
    if (this.read(targets[SCALE])) this.scaleAs(handles.rowOfLive(targets[SCALE]), settings[SCALE]);
    if (areFinite(position) && areFinite(quaternion) && areFinite(scale)) this.write(node, row, adopts, shear);
  }

  /** Puts a node's world matrix in `frame`. Returns false if there is no such node. */
  private read(node: NodeHandle): boolean {
    const { handles, worlds } = this.graph;
    const row = handles.find(node);
    if (row === 0) return false;
    const at = worlds.resolve(row);
    for (let i = 0; i < WORLD; i++) this.frame[(i & 3) * 3 + (i >> 2)] = worlds.values.array[at + i];
    return true;
  }

  /** Returns the shear, which is rare, and then takes the slow way. */
  private standUnder(settings: Rules['settings']): number[] | null {
    const { frame, axes, position, scale, above, inverse } = this;
    const offset = settings[PARENT];
    for (let i = 0; i < 3; i++) {
      position[i] =
        frame[9 + i] - above[i * 4 + 3] + (frame[i] * offset[0] + frame[3 + i] * offset[1] + frame[6 + i] * offset[2]);
    }
    applyBasis(inverse, position, 0);
    turnFrame(frame, settings[PARENT_TURN]);
    for (let at = 0; at < 9; at += 3) {
      applyBasis(inverse, frame, at);
      for (let i = at; i < at + 3; i++) axes[i] = frame[i] *= settings[PARENT_SCALE][at / 3];
    }
    let isSquare = squareUp(frame);
    for (let a = 0; a < 9; a += 3) {
      const b = (a + 3) % 9;
      const c = (a + 6) % 9;
      scale[a / 3] = axes[a] * frame[a] + axes[a + 1] * frame[a + 1] + axes[a + 2] * frame[a + 2];
      const lean =
        Math.abs(axes[a] * frame[b] + axes[a + 1] * frame[b + 1] + axes[a + 2] * frame[b + 2]) +
        Math.abs(axes[a] * frame[c] + axes[a + 1] * frame[c + 1] + axes[a + 2] * frame[c + 2]);
      if (lean > SHEAR_TOLERANCE * Math.abs(scale[a / 3])) isSquare = false;
    }
    if (!isSquare) return this.splitAxes();
    writeTurn(frame, this.quaternion);
    return null;
  }

  private splitAxes(): number[] | null {
    const { axes } = this;
    if (!areFinite(axes)) return null;
    const { quaternion, scale, shear } = decompose([0, 1, 2].flatMap((i) => [axes[i], axes[3 + i], axes[6 + i], 0]));
    this.quaternion.set(quaternion);
    this.scale.set(scale);
    return shear;
  }

  /** Makes `frame` look from the node to the position that it holds. Returns false if the two are one point. */
  private aim(up: Float64Array): boolean {
    const { frame, above, position } = this;
    for (let i = 0, at = 0; i < 3; i++, at += 4) {
      const eye = above[at] * position[0] + above[at + 1] * position[1] + above[at + 2] * position[2];
      frame[i] = 0;
      frame[3 + i] = up[i];
      frame[6 + i] = above[at + 3] - frame[9 + i] + eye;
    }
    return frame[6] !== 0 || frame[7] !== 0 || frame[8] !== 0;
  }

  /** As `setWorldQuaternion` does, with the rotation of `frame`. */
  private turnTo(offset: Float64Array): void {
    const { frame, scale } = this;
    this.square();
    turnFrame(frame, offset);
    for (let at = 0; at < 9; at += 3) {
      applyBasis(this.inverse, frame, at);
      if (scale[at / 3] < 0) for (let i = at; i < at + 3; i++) frame[i] = -frame[i];
    }
    this.square();
    writeTurn(frame, this.quaternion);
  }

  private square(): void {
    if (!squareUp(this.frame)) this.makeUpAxes();
  }

  private makeUpAxes(): void {
    const [x, y, z] = [0, 3, 6].map((at) => Array.from(this.frame.subarray(at, at + 3)) as Vec3);
    this.frame.set(frameFromAxes(x, y, z).flat());
  }

  /** Each of the node's axes gets the length in the world that the target's has, and the sign of the target's own scale. */
  private scaleAs(target: number, offset: Float64Array): void {
    const { frame, axes, above, scale } = this;
    for (let i = 0; i < 9; i++) axes[i] = above[(i % 3) * 4 + ((i / 3) | 0)];
    turnFrame(axes, this.quaternion);
    for (let axis = 0, at = 0; axis < 3; axis++, at += 3) {
      const wanted = frame[at] ** 2 + frame[at + 1] ** 2 + frame[at + 2] ** 2;
      const inherited = axes[at] ** 2 + axes[at + 1] ** 2 + axes[at + 2] ** 2;
      const sign = this.graph.poses.scales.array[target * 3 + axis] < 0 ? -1 : 1;
      scale[axis] = Math.sqrt(wanted / inherited) * sign * offset[axis];
    }
  }

  private write(node: NodeHandle, row: number, setsShear: boolean, shear: number[] | null): void {
    const { poses, writer } = this.graph;
    const { position, quaternion, scale } = this;
    const wasSheared = (poses.flags.array[row * 2] & SHEARED) !== 0;
    if (setsShear && (shear ? !wasSheared || differs(Float64Array.from(shear), poses.shears.array, row) : wasSheared)) {
      writer.setPose(row, { position, quaternion, scale, shear });
      return;
    }
    if (differs(position, poses.positions.array, row)) writer.setPosition(node, position);
    if (differs(quaternion, poses.quaternions.array, row)) writer.setQuaternion(node, quaternion);
    if (differs(scale, poses.scales.array, row)) writer.setScale(node, scale);
  }
}

function differs(value: Float64Array, column: Float64Array, row: number): boolean {
  for (let i = 0; i < value.length; i++) if (value[i] !== column[row * value.length + i]) return true;
  return false;
}

function areFinite(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (values[i] * 0 !== 0) return false;
  return true;
}
