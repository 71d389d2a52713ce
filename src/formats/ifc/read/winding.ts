// Tools write solids whose faces wind either way. Volumes and the caps of sections need them to face outwards.
import { cross, dot } from '../../../base/vectors.ts';
import { groupSides, isCollapsed } from '../../../spatial/sides.ts';

/** Turns over the triangle that starts at `i`. */
export function reverse(corners: Uint32Array, i: number): void {
  [corners[i], corners[i + 2]] = [corners[i + 2], corners[i]];
}

/** Turns over what is needed in each closed shell. An open one has no outside, and stays as it is. */
export function windOutwards(points: Float32Array, corners: Uint32Array): void {
  const { next } = groupSides(corners);
  const pointOf = (corner: number) => points.subarray(corners[corner] * 3, corners[corner] * 3 + 3);
  /** For each triangle: 1 to stay, −1 to be turned over, 0 until it is reached. */
  const signs = new Int8Array(corners.length / 3);
  const agreeing: number[][] = [];
  let total = 0;
  let isAllClosed = true;
  for (let start = 0; start < signs.length; start++) {
    if (signs[start] !== 0 || isCollapsed(corners, start * 3)) continue;
    signs[start] = 1;
    const shell = [start];
    let [isClosed, agrees, volume] = [true, true, 0];
    for (const triangle of shell) {
      const first = triangle * 3;
      volume += signs[triangle] * dot(pointOf(first), cross(pointOf(first + 1), pointOf(first + 2)));
      for (let side = first; side < first + 3; side++) {
        const other = next[side];
        const neighbour = Math.floor(other / 3);
        if (other === side || next[other] !== side) isClosed = false;
        else if (signs[neighbour] === 0) {
          signs[neighbour] = corners[side] === corners[other] ? -signs[triangle] : signs[triangle];
          agrees &&= signs[neighbour] === 1;
          shell.push(neighbour);
        }
      }
    }
    isAllClosed &&= isClosed;
    if (!isClosed) continue;
    total += agrees ? volume : Math.abs(volume);
    if (agrees) agreeing.push(shell);
    else for (const triangle of shell) if (signs[triangle] * volume < 0) reverse(corners, triangle * 3);
  }
  // One shell that faces inwards among others is a hollow, so these are turned only all together.
  if (isAllClosed && total < 0) for (const triangle of agreeing.flat()) reverse(corners, triangle * 3);
}
