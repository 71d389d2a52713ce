import { clamp } from '../../ui/numbers.ts';
import type { Lens } from '../lens.ts';
import { dot } from '../space.ts';

/** Sizes are ranked in this many steps, 16 to a doubling, which spares sorting a million of them. */
const RANKS = 1024;

/**
 * Of some boxes (min, max), the indices of up to `most` that look largest in the picture, and how many are in it at
 * all. One that only comes near a corner of the picture may count as in it.
 */
export function largestInSight(
  boxes: ArrayLike<number>,
  lens: Lens,
  most: number,
): { chosen: number[]; count: number } {
  const { width, height, camera, orthographic } = lens;
  const [eyeX, eyeY, eyeZ] = camera.position;
  // The four sides as planes about the eye, from how pixels follow each axis.
  const columns = [
    [1, 0, 0, 0],
    [0, 1, 0, 0],
    [0, 0, 1, 0],
    [0, 0, 0, 1],
  ].map((unit) => lens.homogeneous(unit, unit[3]));
  const sides = [
    [1, 0, 0],
    [-1, 0, width],
    [0, 1, 0],
    [0, -1, height],
  ].flatMap((side) => columns.map((column) => dot(side, column)));

  const ranks = new Uint16Array(boxes.length / 6);
  const tally = new Int32Array(RANKS);
  for (let i = 0, at = 0; i < ranks.length; i++, at += 6) {
    const halfX = (boxes[at + 3] - boxes[at]) / 2;
    const halfY = (boxes[at + 4] - boxes[at + 1]) / 2;
    const halfZ = (boxes[at + 5] - boxes[at + 2]) / 2;
    const x = boxes[at] + halfX - eyeX;
    const y = boxes[at + 1] + halfY - eyeY;
    const z = boxes[at + 2] + halfZ - eyeZ;
    let inside = halfX >= 0;
    for (let side = 0; inside && side < 16; side += 4) {
      const reach =
        Math.abs(sides[side]) * halfX + Math.abs(sides[side + 1]) * halfY + Math.abs(sides[side + 2]) * halfZ;
      inside = sides[side] * x + sides[side + 1] * y + sides[side + 2] * z + sides[side + 3] + reach >= 0;
    }
    if (!inside) continue;
    const squared = (halfX * halfX + halfY * halfY + halfZ * halfZ) / (orthographic ? 1 : x * x + y * y + z * z);
    ranks[i] = clamp(Math.log2(squared) * 8 + RANKS / 2 || 1, 1, RANKS - 1);
    tally[ranks[i]]++;
  }

  let least = RANKS - 1;
  let room = most;
  for (; least > 1 && tally[least] < room; least--) room -= tally[least];
  const chosen: number[] = [];
  for (let i = 0; i < ranks.length; i++) if (ranks[i] > least || (ranks[i] === least && room-- > 0)) chosen.push(i);
  return { chosen, count: tally.reduce((sum, each) => sum + each) };
}
