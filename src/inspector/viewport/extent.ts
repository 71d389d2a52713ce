import type { Bounds, NodeHandle, Scene, Vec3 } from 'helio-scene';

/** The box around some nodes: by their subtrees' meshes, by their origins, or by the meshes where there are any. */
export function extentOf(
  scene: Scene,
  nodes: readonly NodeHandle[],
  by: 'meshes' | 'origins' | 'either',
): Bounds | null {
  const min: Vec3 = [Infinity, Infinity, Infinity];
  const max: Vec3 = [-Infinity, -Infinity, -Infinity];
  for (const node of nodes) {
    if (!scene.has(node)) continue;
    const bounds = by === 'origins' ? null : scene.getWorldBounds(node);
    for (const point of bounds ? [bounds.min, bounds.max] : by === 'meshes' ? [] : [scene.getWorldPosition(node)]) {
      for (let axis = 0; axis < 3; axis++) {
        min[axis] = Math.min(min[axis], point[axis]);
        max[axis] = Math.max(max[axis], point[axis]);
      }
    }
  }
  return [...min, ...max].every(Number.isFinite) ? { min, max } : null;
}
