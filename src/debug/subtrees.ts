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
  const tops = Int32Array.from(roots, (root) => handles.rowOfLive(root)).sort();
  const met = new Uint8Array(rows.limit);
  for (const top of tops) {
    if (met[top]) continue;
    for (let row = top; row !== 0; row = hierarchy.next(row, top)) {
      met[row] = 1;
      found.push(nodeOfRow[row]);
    }
  }
  return found.array.slice(0, found.length);
}
