import type { Heap } from '../../memory/heap.ts';
import { WORLD } from '../layout.ts';
import { BONE, BONE_BOX, FIT_BASIS, FIT_BOX, FIT_CELL, FIT_LOOSE, FIT_MORPH, JOINT, JOINT_MATRIX } from './layout.ts';
import { rowOf } from './rows.ts';
import type { AnimationKernels } from './signatures.ts';

/** A store in it rounds as a lane of floats does. The terms of a centre, then those of a half size. */
const terms = /* @__PURE__ */ new Float32Array(8);

/** Widens the fit's box to hold a bone's box under a joint's matrix. All three are places in `f32`. */
function widen(f32: Float32Array, fit: number, box: number, matrix: number): void {
  const { fround } = Math;
  const morph = fit + FIT_MORPH * 2;
  for (let axis = 0; axis < 3; axis++) {
    const basis = fit + FIT_BASIS * 2 + axis * 4;
    for (let i = 0; i < 4; i++) {
      const first = fround(fround(f32[basis] * f32[matrix + i]) + fround(f32[basis + 1] * f32[matrix + 4 + i]));
      const turned = fround(first + fround(f32[basis + 2] * f32[matrix + 8 + i]));
      terms[i] = turned * fround(f32[box + i] + f32[morph + i]);
      terms[4 + i] = Math.abs(turned) * fround(f32[box + 4 + i] + f32[morph + 4 + i]);
    }
    const centre = fround(fround(terms[0] + terms[2]) + fround(terms[1] + terms[3]));
    const half = fround(fround(terms[4] + terms[6]) + fround(terms[5] + terms[7]));
    const min = fit + FIT_BOX * 2 + axis;
    if (centre - half < f32[min]) f32[min] = centre - half;
    if (centre + half > f32[min + 4]) f32[min + 4] = centre + half;
  }
}

export const skinTwins = (heap: Heap): Pick<AnimationKernels, 'jointsMoved' | 'poseSkin'> => ({
  jointsMoved(joints, count, rowOfIndex, dirty) {
    const { i32 } = heap;
    for (let at = joints >> 2, end = at + count * JOINT; at < end; at += JOINT) {
      const row = rowOf(i32, i32[at], rowOfIndex);
      if (row !== i32[at + 1] || i32[(dirty >> 2) + (row >> 5)] & (1 << row)) return 1;
    }
    return 0;
  },

  poseSkin(joints, count, bones, ownRow, rowOfIndex, worlds, fit, matrices) {
    const { i32, f32, f64 } = heap;
    for (let i = 0; i < 8; i++) f32[(fit >> 2) + FIT_BOX * 2 + i] = i < 4 ? Infinity : -Infinity;
    for (let joint = 0; joint < count; joint++) {
      const bone = (bones >> 3) + joint * BONE;
      const box = (bone + BONE_BOX) * 2;
      if (f32[box + 4] < 0) continue;
      const row = rowOf(i32, i32[(joints >> 2) + joint * JOINT], rowOfIndex);
      i32[(joints >> 2) + joint * JOINT + 1] = row;
      const map = row === 0 ? (fit >> 3) + FIT_LOOSE : bone;
      const matrix = (matrices >> 2) + joint * JOINT_MATRIX;
      for (let axis = 0; axis < 3; axis++) {
        const world = (worlds >> 3) + (row || ownRow) * WORLD + axis * 4;
        for (let i = 0; i < 4; i++) {
          const sum = f64[world] * f64[map + i] + f64[world + 1] * f64[map + 4 + i] + f64[world + 2] * f64[map + 8 + i];
          f32[matrix + axis * 4 + i] = i < 3 ? sum : sum + (f64[world + 3] - f64[(fit >> 3) + FIT_CELL + axis]);
        }
      }
      widen(f32, fit >> 2, box, matrix);
    }
  },
});
