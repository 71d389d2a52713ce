import { type Affine, writeMatrix } from '../base/affine.ts';
import { decompose } from '../base/decompose.ts';
import { HelioError } from '../base/errors.ts';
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

/** Nodes in depth-first order. */
export class DraftNodes {
  readonly list: DraftNode[] = [];

  add(node: DraftNode): number {
    this.expect(1);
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
    const matrices = new Map<number, number[]>();
    const colors = new Map<number, ArrayLike<number>>();
    list.forEach(({ local, color }, i) => {
      const { position, quaternion, scale, shear } = decompose(local);
      poses.set(position, i * 10);
      poses.set(quaternion, i * 10 + 3);
      poses.set(scale, i * 10 + 7);
      if (shear) writeMatrix(local, 0, matrices.set(i, []).get(i) as number[], 0);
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
