import { type Affine, affineFromMatrix, writeMatrix } from '../base/affine.ts';
import { affineFromPose, decompose } from '../base/decompose.ts';
import { HelioError, quote } from '../base/errors.ts';
import { MAX_NODES } from '../base/limits.ts';
import type { AssetNodes } from '../scene/asset.ts';

/** A node of the asset, while it is being made. */
export interface DraftNode {
  readonly name: string;
  /** An index, or −1. */
  readonly parent: number;
  /** Undefined for what has no lasting name. */
  readonly id?: string;
  /** Whether the file has it as a node, and not as an instance or a joint. */
  readonly isOwn?: boolean;
  local: Affine;
  mesh?: number;
  color?: ArrayLike<number>;
  camera?: number;
  hidden?: boolean;
}

/** Of a transform's numbers. The length of an axis is found from their squares. */
const LARGEST = 1e150;

/** Nodes in depth-first order. */
export class DraftNodes {
  readonly list: DraftNode[] = [];

  add(node: DraftNode): number {
    this.expect(1);
    for (let i = 0; i < 12; i++) {
      if (Math.abs(node.local[i]) < LARGEST) continue;
      throw new HelioError('INVALID_FILE', `the transform of ${quote(node.name)} is not finite, or is too large`);
    }
    return this.list.push(node) - 1;
  }

  /** Refuses early what would not fit a scene, beside the root of its copy. */
  expect(more: number): void {
    if (this.list.length + more < MAX_NODES) return;
    throw new HelioError('LIMIT_EXCEEDED', `it has more than the ${MAX_NODES} nodes that a scene holds`);
  }

  columns(): AssetNodes {
    const { list } = this;
    const poses = new Float64Array(list.length * 10);
    const matrices = new Map<number, ArrayLike<number>>();
    const colors = new Map<number, ArrayLike<number>>();
    list.forEach(({ local, color }, i) => {
      setLocal({ poses, matrices }, i, local);
      if (color) colors.set(i, color);
    });
    let own = 0;
    return {
      count: list.length,
      parent: Int32Array.from(list, ({ parent }) => parent),
      sourceIndex: Int32Array.from(list, ({ isOwn }) => (isOwn ? own++ : -1)),
      names: list.map(({ name }) => name),
      ids: list.map(({ id }) => id),
      mesh: Int32Array.from(list, ({ mesh = -1 }) => mesh),
      camera: Int32Array.from(list, ({ camera = -1 }) => camera),
      poses,
      matrices,
      colors,
    };
  }
}

export function setLocal(
  { poses, matrices }: { poses: Float64Array; matrices: Map<number, ArrayLike<number>> },
  node: number,
  local: Affine,
): void {
  const { position, quaternion, scale, shear } = decompose(local);
  poses.set(position, node * 10);
  poses.set(quaternion, node * 10 + 3);
  poses.set(scale, node * 10 + 7);
  if (shear) writeMatrix(local, 0, matrices.set(node, []).get(node) as number[], 0);
  else matrices.delete(node);
}

export function localOf({ poses, matrices }: Pick<AssetNodes, 'poses' | 'matrices'>, node: number): Affine {
  const matrix = matrices.get(node);
  if (matrix) return affineFromMatrix('matrix', matrix);
  const pose = poses.subarray(node * 10, node * 10 + 10);
  return affineFromPose(pose, pose.subarray(3), pose.subarray(7));
}
