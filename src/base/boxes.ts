// Lists of boxes, each as min x, y, z, max x, y, z.
import type { NumberArray } from './vectors.ts';

/** Boxes that hold nothing, so that widening one by another gives that other. */
export function emptyBoxes(count: number): Float64Array {
  const boxes = new Float64Array(count * 6);
  for (let at = 0; at < boxes.length; at++) boxes[at] = at % 6 < 3 ? Infinity : -Infinity;
  return boxes;
}

/** Widens the box at `to` by one whose least corner is at `min`. For a point, `max` is `min` too. */
export function widenBox(boxes: NumberArray, to: number, by: ArrayLike<number>, min: number, max = min + 3): void {
  for (let axis = 0; axis < 3; axis++) {
    if (by[min + axis] < boxes[to + axis]) boxes[to + axis] = by[min + axis];
    if (by[max + axis] > boxes[to + axis + 3]) boxes[to + axis + 3] = by[max + axis];
  }
}
