import { INDEX_BITS, INDEX_MASK } from '../../layout';

/** The row of a handle that was once issued, or of 0; 0 if the node is gone. */
export function rowOf(node: u32, rowOfIndex: usize): u32 {
  const slot = load<u32>(rowOfIndex + (node & INDEX_MASK) * 4);
  return select<u32>(0, slot & INDEX_MASK, (slot ^ node) >> INDEX_BITS);
}
