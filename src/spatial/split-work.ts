import type { Column } from '../memory/column.ts';
import type { BoxTree } from './box-tree.ts';
import type { FoundList } from './frustum-walk.ts';

/** Where `helio-scene/threads` joins a scene. Each call may move the heap, and may leave the work to its caller. */
export interface SplitWork {
  /** Computes the matrices and boxes of all dirty rows, or of none, and returns how many. */
  computeTransforms(): number;
  /** As the kernel `refit`, or null. */
  refit(): number | null;
  /** As `FrustumWalk.collect`, for a walk with this state. Returns whether it did. */
  collect(tree: BoxTree, found: FoundList, state: Column, planeCount: number): boolean;
}
