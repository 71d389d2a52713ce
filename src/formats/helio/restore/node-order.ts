/** The order in which a table's nodes are built. */
export interface NodeOrder {
  /** The index in the table of each node in turn; null if the table has that order. */
  readonly indices: Int32Array | null;
  /** The other way round. */
  readonly ranks: Int32Array | null;
}

/** Depth first, with siblings by index. Each parent must be −1 or an index. `refuse` is told of a node on a cycle. */
export function depthFirst(parent: Int32Array, refuse: (index: number) => never): NodeOrder {
  if (isDepthFirst(parent)) return { indices: null, ranks: null };
  const count = parent.length;
  // The children of node `i` start at `firstChild[i + 1]`, and the roots at `firstChild[0]`.
  const firstChild = new Int32Array(count + 1).fill(-1);
  const nextSibling = new Int32Array(count);
  for (let i = count - 1; i >= 0; i--) {
    nextSibling[i] = firstChild[parent[i] + 1];
    firstChild[parent[i] + 1] = i;
  }
  const indices = new Int32Array(count);
  const ranks = new Int32Array(count).fill(-1);
  let rank = 0;
  for (let i = firstChild[0]; i >= 0; ) {
    indices[rank] = i;
    ranks[i] = rank++;
    if (firstChild[i + 1] >= 0) {
      i = firstChild[i + 1];
      continue;
    }
    while (i >= 0 && nextSibling[i] < 0) i = parent[i];
    if (i >= 0) i = nextSibling[i];
  }
  if (rank === count) return { indices, ranks };
  // A node that no root leads to is on a cycle, or below one.
  let lost = ranks.indexOf(-1);
  for (let step = 0; step < count; step++) lost = parent[lost];
  return refuse(lost);
}

/** Each node's parent must be on the path to the node before it. No node is climbed past twice. */
function isDepthFirst(parent: Int32Array): boolean {
  for (let i = 0; i < parent.length; i++) {
    let above = i - 1;
    while (above > parent[i]) above = parent[above];
    if (above !== parent[i]) return false;
  }
  return true;
}

/** A column's items in that order. */
export function inOrder<T extends Uint8Array | Int32Array | Float32Array | Float64Array>(
  values: T,
  { indices }: NodeOrder,
): T {
  if (!indices) return values;
  const width = values.length / indices.length;
  const sorted = values.slice() as T;
  for (let i = 0; i < indices.length; i++) {
    for (let k = 0; k < width; k++) sorted[i * width + k] = values[indices[i] * width + k];
  }
  return sorted;
}
