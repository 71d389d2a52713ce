// What a pass makes of the world box of a tile or a row.
import type { Lod } from '../../graph/resources/mesh.ts';
import type { Planes } from '../../spatial/planes.ts';
import type { Eye } from '../../view/render-feed.ts';

/** Whether a box reaches into the volume, once its points and lines are `pixels` wide. */
export function inSightOf(volume: Planes, eye: Eye, pixels: number): (box: Float64Array) => boolean {
  const { position, orthographic } = eye;
  const radius = (pixels / 2) * Math.max((eye.maxX - eye.minX) / eye.width, (eye.maxY - eye.minY) / eye.height);
  return (box) => {
    let furthest = 0;
    for (let axis = 0; axis < 3; axis++)
      furthest += Math.max(position[axis] - box[axis], box[axis + 3] - position[axis]) ** 2;
    const margin = orthographic ? radius : radius * Math.sqrt(furthest);
    for (let plane = 0; plane < volume.count; plane++) if (volume.boxDepth(plane, box) < -margin) return false;
    return true;
  };
}

/** The coarsest level whose error, times `factor`, is within a pixel where the box is nearest. */
export function levelOf(lods: readonly Lod[], box: Float64Array, factor: number, eye: Eye): number {
  if (lods.length === 0) return 0;
  const { position } = eye;
  let nearest = 0;
  for (let axis = 0; axis < 3; axis++)
    nearest += Math.max(0, box[axis] - position[axis], position[axis] - box[axis + 3]) ** 2;
  const distance = eye.orthographic ? 1 : Math.max(Math.sqrt(nearest), eye.near);
  const pixelsPerUnit = (factor * eye.height) / (eye.maxY - eye.minY) / distance;
  let level = 0;
  while (level < lods.length && lods[level].error * pixelsPerUnit <= 1) level++;
  return level;
}
