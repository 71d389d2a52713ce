import { invertBasis, mapVector, multiplyAffines } from '../../../base/affine.ts';
import { type Frame, frameFromQuaternion, quaternionFromAxisAngle } from '../../../base/rotation.ts';
import type { Vec3 } from '../../../base/vectors.ts';

/** What one drag does to the selection, along the gizmo's axes and about its pivot. */
export type Motion =
  { mode: 'move'; along: Vec3 } | { mode: 'rotate'; about: Vec3; angle: number } | { mode: 'scale'; factors: Vec3 };

/** The linear map that takes X, Y and Z to these. */
export const affineOfAxes = ([x, y, z]: readonly Vec3[]): number[] => [0, 1, 2].flatMap((i) => [x[i], y[i], z[i], 0]);

export function isStill(motion: Motion): boolean {
  if (motion.mode === 'rotate') return motion.angle === 0;
  return motion.mode === 'move' ? motion.along.every((each) => each === 0) : motion.factors.every((each) => each === 1);
}

/** In world space, a point goes to `pivot + linear · (point − pivot) + offset`. A move has no linear part. */
export function mapOf(motion: Motion, axes: Frame): { linear: number[] | null; offset: Vec3 } {
  const fromAxes = affineOfAxes(axes);
  if (motion.mode === 'move') return { linear: null, offset: mapVector(fromAxes, motion.along) };
  const offset: Vec3 = [0, 0, 0];
  if (motion.mode === 'rotate') {
    return { linear: affineOfAxes(frameFromQuaternion(quaternionFromAxisAngle(motion.about, motion.angle))), offset };
  }
  const stretched = fromAxes.map((value, i) => value * (motion.factors[i % 4] ?? 0));
  return { linear: multiplyAffines(stretched, invertBasis(fromAxes) as number[]), offset };
}
