import { INDEX_BITS, INDEX_MASK } from '../layout.ts';

/** The row of a handle that was once issued, or of 0; 0 if the node is gone. */
export function rowOf(i32: Int32Array, node: number, rowOfIndex: number): number {
  const slot = i32[(rowOfIndex >> 2) + (node & INDEX_MASK)];
  return (slot ^ node) >>> INDEX_BITS === 0 ? slot & INDEX_MASK : 0;
}
