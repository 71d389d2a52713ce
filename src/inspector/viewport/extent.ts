import type { Bounds, NodeHandle, Scene, Vec3 } from 'helio-scene';
import { getCullingBoxes, getSubtrees } from 'helio-scene/debug';

/** From this many nodes on, meshes count by the boxes that they are culled by, which are at hand but only floats. */
const MANY = 4096;

/**
 * The box around some nodes: by their subtrees' meshes, by their origins, or by the meshes where there are any. Of
 * many nodes, 'either' takes the origins only if none has a mesh.
 */
export function extentOf(
  scene: Scene,
  nodes: readonly NodeHandle[],
  by: 'meshes' | 'origins' | 'either',
): Bounds | null {
  const extent: Bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  if (by !== 'origins' && nodes.length >= MANY) {
    widenByCulledBoxes(extent, scene, nodes);
    if (by === 'either' && extent.min[0] === Infinity) return extentOf(scene, nodes, 'origins');
  } else {
    const origin: Vec3 = [0, 0, 0];
    for (const node of nodes) {
      if (!scene.has(node)) continue;
      const bounds = by === 'origins' ? null : scene.getWorldBounds(node);
      if (bounds) widen(extent, bounds.min, bounds.max);
      else if (by !== 'meshes') widen(extent, scene.getWorldPosition(node, origin), origin);
    }
  }
  return [...extent.min, ...extent.max].every(Number.isFinite) ? extent : null;
}

function widen({ min, max }: Bounds, low: Vec3, high: Vec3): void {
  for (let axis = 0; axis < 3; axis++) {
    min[axis] = Math.min(min[axis], low[axis]);
    max[axis] = Math.max(max[axis], high[axis]);
  }
}

function widenByCulledBoxes({ min, max }: Bounds, scene: Scene, nodes: readonly NodeHandle[]): void {
  const live = nodes.every((node) => scene.has(node)) ? nodes : nodes.filter((node) => scene.has(node));
  const all = getSubtrees(scene, live);
  for (let first = 0; first < all.length; first += MANY) {
    const boxes = getCullingBoxes(scene, all.subarray(first, first + MANY));
    for (let at = 0; at < boxes.length; at += 6) {
      for (let axis = 0; axis < 3; axis++) {
        if (boxes[at + axis] < min[axis]) min[axis] = boxes[at + axis];
        if (boxes[at + axis + 3] > max[axis]) max[axis] = boxes[at + axis + 3];
      }
    }
  }
}
