import { emptyBoxes, widenBox } from '../base/boxes.ts';
import { liveStagesOf } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';

/** The nodes that have children, and the box around the meshes of each one's subtree. */
export interface GroupBoxes {
  /** Each node that has children. */
  nodes: Int32Array;
  /** For each node: min x, y, z, max x, y, z. With no mesh in the subtree, min is `Infinity`. */
  boxes: Float64Array;
}

/** One pass over the scene, where `getWorldBounds` would walk each subtree. Boxes are padded as the index's are. */
export function getGroupBoxes(scene: Scene): GroupBoxes {
  const stages = liveStagesOf(scene);
  stages.flush(false);
  const { index, graph } = stages;
  const { hierarchy, handles, rows } = graph;
  const nodeOfRow = handles.handleOfRow.array;
  /** One more than a row's place among the groups; 0 for a leaf. */
  const places = new Int32Array(rows.limit);
  let count = 0;
  for (let row = 1; row < rows.limit; row++) if (nodeOfRow[row] && hierarchy.firstChild(row)) places[row] = ++count;

  const nodes = new Int32Array(count);
  const boxes = emptyBoxes(count);
  const own = new Float64Array(6);
  const widen = (place: number, by: Float64Array, from: number): void => {
    if (place > 0) widenBox(boxes, (place - 1) * 6, by, from);
  };
  // Children lie in higher rows than their parents, so a group is whole when it is reached.
  for (let row = rows.limit - 1; row > 0; row--) {
    if (nodeOfRow[row] === 0) continue;
    const place = places[row];
    const above = places[hierarchy.parent(row)];
    const entry = index.entries.array[row];
    if (entry !== 0) widen(place || above, index.worldBox(entry, own), 0);
    if (place === 0) continue;
    nodes[place - 1] = nodeOfRow[row];
    widen(above, boxes, (place - 1) * 6);
  }
  return { nodes, boxes };
}
