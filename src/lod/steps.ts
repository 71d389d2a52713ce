// Ever coarser versions of one geometry.
import { deviation } from './deviation.ts';
import type { Simplifier } from './simplifier.ts';
import type { Surface } from './surface.ts';
import { TriangleTree } from './triangle-tree.ts';

export interface Step {
  readonly surface: Surface;
  /** Over the vertices of `surface`. */
  readonly indices: Uint32Array;
  readonly error: number;
}

export interface StepOptions {
  levels: number;
  ratio: number;
  lockBorder: boolean;
}

/** A level that keeps more of the triangles before it is not worth its memory and its draw. */
export const MOST_KEPT = 0.8;

// As a share of the geometry's size; a pixel, when it is 4,096 pixels across. A flat geometry loses
// triangles with no error at all, and the simplifier's estimates below this are the noise of its floats.
const LEAST_ERROR = 2 ** -12;

/** Errors rise strictly from step to step. */
export function makeSteps(simplifier: Simplifier, surface: Surface, options: StepOptions): Step[] {
  const { positions, values, weights } = surface;
  const size = simplifier.getScale(positions, 3);
  if (!(size > 0 && size < Infinity)) return [];
  const steps: Step[] = [];
  let full: TriangleTree | undefined;
  for (let triangles = surface.indices.length / 3; steps.length < options.levels; ) {
    // Each step starts from the full surface, so that errors do not pile up.
    const [indices, estimate] = simplifier.simplifyWithAttributes(
      surface.indices,
      positions,
      3,
      values,
      weights.length,
      weights,
      null,
      Math.floor(triangles * options.ratio) * 3,
      1,
      options.lockBorder ? ['LockBorder'] : [],
    );
    if (indices.length === 0 || indices.length / 3 > triangles * MOST_KEPT) break;
    triangles = indices.length / 3;

    // The simplifier's estimate is a mean, which the surface may stray well beyond. It still counts, as
    // it alone sees what became of normals, uvs and colours.
    full ??= new TriangleTree(positions, surface.indices);
    const error = deviation(full, new TriangleTree(positions, indices), Math.max(estimate, LEAST_ERROR) * size);
    while (steps.length > 0 && steps[steps.length - 1].error >= error) steps.pop();
    steps.push({ surface, indices, error });
  }
  return steps;
}
