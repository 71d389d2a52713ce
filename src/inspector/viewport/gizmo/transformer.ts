// Carries a motion in world space into the local transforms of some nodes.

import type { NodeHandle, Quat, Scene, Vec3 } from 'helio-scene';
import { multiplyQuaternions, quaternionFromLookAt } from 'helio-scene/math';
import { extentOf } from '../extent.ts';
import {
  type Axes,
  addScaled,
  axesOfMatrix,
  axesOfTurn,
  composed,
  cross,
  dot,
  inverted,
  length,
  mapped,
  middleOf,
  normalized,
  scaled,
  subtract,
  WORLD_AXES,
} from '../space.ts';
import type { GizmoMode, GizmoPose } from './handles.ts';
import { type Motion, mapOf } from './motion.ts';

export type GizmoSpace = 'world' | 'local';
export type GizmoPivot = 'origin' | 'centre';

/** Files give matrices as floats. What is that near to a plain turn or scale is taken for one, and adds no shear. */
const FLOAT_NOISE = 1e-6;

/** Where the gizmo stands for some top nodes, if they are anywhere. Local axes are those of the last. */
export function poseOf(
  scene: Scene,
  nodes: readonly NodeHandle[],
  { mode, space, pivot }: { mode: GizmoMode; space: GizmoSpace; pivot: GizmoPivot },
): GizmoPose | null {
  const extent = extentOf(scene, nodes, pivot === 'centre' ? 'either' : 'origins');
  if (!extent) return null;
  const middle = middleOf(extent.min, extent.max);
  if (space === 'world') return { pivot: middle, axes: WORLD_AXES };
  const last = nodes[nodes.length - 1];
  const own = axesOfMatrix(scene.getWorldMatrix(last)).map(normalized) as Axes;
  return { pivot: middle, axes: mode !== 'rotate' && inverted(own) ? own : axesOfTurn(scene.getWorldQuaternion(last)) };
}

interface Space {
  readonly worldFromParent: Axes;
  readonly parentFromWorld: Axes;
}

interface Start {
  readonly node: NodeHandle;
  readonly space: Space;
  readonly fromPivot: Vec3;
  readonly position: Vec3;
  readonly quaternion: Quat;
  readonly scale: Vec3;
  readonly matrix: Float64Array;
  /** Whether a whole matrix was set, which replaces a shear and may move a mirror to another axis. */
  rewritten: boolean;
}

/** Each motion starts from where the nodes were at first, so nothing drifts, and `restore` leaves no trace. */
export class Transformer {
  /** The nodes under a parent of zero scale, which has no room to move in. They are left alone. */
  readonly stuck: NodeHandle[] = [];
  private readonly starts: Start[] = [];
  private readonly scene: Scene;
  private readonly axes: Axes;

  constructor(scene: Scene, nodes: readonly NodeHandle[], { pivot, axes }: GizmoPose) {
    this.scene = scene;
    this.axes = axes;
    const spaces = new Map<NodeHandle | null, Space | null>();
    for (const node of nodes) {
      const parent = scene.getParent(node);
      if (!spaces.has(parent)) spaces.set(parent, spaceOf(scene, parent));
      const space = spaces.get(parent);
      if (!space) {
        this.stuck.push(node);
        continue;
      }
      this.starts.push({
        node,
        space,
        fromPivot: subtract(scene.getWorldPosition(node), pivot),
        position: scene.getPosition(node),
        quaternion: scene.getQuaternion(node),
        scale: scene.getScale(node),
        matrix: scene.getLocalMatrix(node),
        rewritten: false,
      });
    }
  }

  apply(motion: Motion): void {
    const { linear, offset } = mapOf(motion, this.axes);
    const inParent = new Map<Space, Axes>();
    for (const start of this.starts) {
      const { node, space, fromPivot } = start;
      if (!this.scene.has(node)) continue;
      const way = linear ? subtract(mapped(linear, fromPivot), fromPivot) : offset;
      // Adding to the local position keeps the digits that a way through far world coordinates would lose.
      const position = addScaled(start.position, mapped(space.parentFromWorld, way), 1);
      if (linear) {
        const map = inParent.get(space) ?? composed(space.parentFromWorld, composed(linear, space.worldFromParent));
        inParent.set(space, map);
        this.reshape(start, map, motion.mode);
      }
      this.scene.setPosition(node, position);
    }
  }

  restore(): void {
    for (const start of this.starts) if (this.scene.has(start.node)) this.putBack(start);
  }

  /** Sets the quaternion or the scale alone where that is exact, and else a matrix with a shear. */
  private reshape(start: Start, map: Axes, mode: GizmoMode): void {
    const { scene } = this;
    const { node } = start;
    const before = axesOfMatrix(start.matrix);
    const after = composed(map, before);
    const factors = before.map((axis, i) => factorBetween(axis, after[i]));
    const plain = mode === 'rotate' ? isTurn(map) : !factors.some(Number.isNaN);
    if (plain && start.rewritten) this.putBack(start);
    if (!plain || start.rewritten) {
      start.rewritten = true;
      scene.setLocalMatrix(node, [...after.flatMap((axis) => [...axis, 0]), ...start.position, 1]);
    } else if (mode === 'rotate') {
      const turn = quaternionFromLookAt(map[2], [0, 0, 0], map[1]);
      scene.setQuaternion(node, multiplyQuaternions(turn, start.quaternion));
    } else {
      scene.setScale(
        node,
        start.scale.map((value, i) => value * factors[i]),
      );
    }
  }

  private putBack(start: Start): void {
    const { scene } = this;
    const { node, matrix } = start;
    if (start.rewritten) scene.setLocalMatrix(node, matrix);
    scene.setPosition(node, start.position);
    scene.setQuaternion(node, start.quaternion);
    scene.setScale(node, start.scale);
    if (!start.rewritten) return;
    // A shear is kept in the frame that a matrix is split into, which need not be the one that the node had.
    const noise = FLOAT_NOISE * length(start.scale);
    start.rewritten = scene.getLocalMatrix(node).some((value, i) => Math.abs(value - matrix[i]) > noise);
    if (start.rewritten) scene.setLocalMatrix(node, matrix);
  }
}

function spaceOf(scene: Scene, parent: NodeHandle | null): Space | null {
  const worldFromParent = parent === null ? WORLD_AXES : axesOfMatrix(scene.getWorldMatrix(parent));
  const parentFromWorld = inverted(worldFromParent);
  return parentFromWorld && { worldFromParent, parentFromWorld };
}

const isTurn = (map: Axes): boolean =>
  map.every((a, i) => map.every((b, k) => Math.abs(dot(a, b) - +(i === k)) < FLOAT_NOISE));

/** How many times `before` fits in `after`; NaN if they are not parallel. */
function factorBetween(before: ArrayLike<number>, after: Vec3): number {
  const size = length(before);
  if (size === 0) return 1;
  const unit = scaled(before, 1 / size);
  const factor = length(cross(unit, after)) > FLOAT_NOISE * length(after) ? Number.NaN : dot(unit, after) / size;
  // The axes that a drag leaves alone must not pick up its rounding.
  return Math.abs(factor - 1) < 1e-12 ? 1 : factor;
}
