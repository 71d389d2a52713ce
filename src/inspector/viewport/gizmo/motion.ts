import type { Vec3 } from 'helio-scene';
import { quaternionFromAxisAngle } from 'helio-scene/math';
import { type Axes, axesOfTurn, composed, inverted, mapped, scaled } from '../space.ts';

/** What one drag does to the selection, along the gizmo's axes and about its pivot. `from` is where a ring was gripped. */
export type Motion =
  | { mode: 'move'; along: Vec3 }
  | { mode: 'rotate'; about: Vec3; angle: number; from?: Vec3 }
  | { mode: 'scale'; factors: Vec3 };

export function isStill(motion: Motion): boolean {
  if (motion.mode === 'rotate') return motion.angle === 0;
  return motion.mode === 'move' ? motion.along.every((each) => each === 0) : motion.factors.every((each) => each === 1);
}

/** In world space, a point goes to `pivot + linear · (point − pivot) + offset`. A move has no linear part. */
export function mapOf(motion: Motion, axes: Axes): { linear: Axes | null; offset: Vec3 } {
  if (motion.mode === 'move') return { linear: null, offset: mapped(axes, motion.along) };
  const offset: Vec3 = [0, 0, 0];
  if (motion.mode === 'rotate')
    return { linear: axesOfTurn(quaternionFromAxisAngle(motion.about, motion.angle)), offset };
  const stretched = axes.map((axis, i) => scaled(axis, motion.factors[i])) as Axes;
  return { linear: composed(stretched, inverted(axes) as Axes), offset };
}
