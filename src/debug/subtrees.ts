import type { NodeHandle } from '../base/handles.ts';
import { IntList } from '../base/int-list.ts';
import { liveStagesOf } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';

/** The roots and all their descendants, each once; with no roots, every node. It makes no array for each node. */
export function getSubtrees(scene: Scene, roots?: ArrayLike<NodeHandle>): Int32Array {
  const { handles, hierarchy, rows } = liveStagesOf(scene).graph;
  const nodeOfRow = handles.handleOfRow.array;
  if (roots === undefined) {
    const all = new Int32Array(rows.count);
    for (let row = 1, count = 0; row < rows.limit; row++) if (nodeOfRow[row] !== 0) all[count++] = nodeOfRow[row];
    return all;
  }
  handles.checkAll(roots);
  const found = new IntList();
  // A parent's row is below its children's, so a root inside another is met there first.
  const tops = new Int32Array(roots.length);
  let isSorted = true;
  for (let i = 0; i < tops.length; i++) {
    tops[i] = handles.rowOfLive(roots[i]);
    if (i > 0 && tops[i] < tops[i - 1]) isSorted = false;
  }
  if (!isSorted) tops.sort();
  found.reserve(tops.length);
  const met = new Uint8Array(rows.limit);
  for (let i = 0; i < tops.length; i++) {
    const top = tops[i];
    if (met[top]) continue;
    for (let row = top; row !== 0; row = hierarchy.next(row, top)) {
      met[row] = 1;
      found.push(nodeOfRow[row]);
    }
  }
  return found.array.slice(0, found.length);
}
