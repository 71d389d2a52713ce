import { MAX_PLANES } from '../kernels/layout.ts';

/** A convex volume: the points `p` with `normal · p + distance ≥ 0` for each plane. Normals have length 1. */
export class Planes {
  count = 0;
  /** Normal x, y, z and distance of each. */
  readonly values: Float64Array;

  constructor(capacity = MAX_PLANES) {
    this.values = new Float64Array(capacity * 4);
  }

  /** As `addPlane`, for a plane written into `values` after the last. A call that is not inlined boxes its doubles. */
  addWritten(): void {
    const { values } = this;
    const at = this.count++ * 4;
    const scale =
      1 / Math.sqrt(values[at] * values[at] + values[at + 1] * values[at + 1] + values[at + 2] * values[at + 2]);
    for (let i = at; i < at + 4; i++) values[i] *= scale;
  }

  /** How far inside a plane a box reaches; or, for `nearest`, how far inside all of it is. */
  boxDepth(plane: number, box: ArrayLike<number>, nearest = false): number {
    const { values } = this;
    let depth = values[plane * 4 + 3];
    for (let axis = 0; axis < 3; axis++) {
      const normal = values[plane * 4 + axis];
      depth += normal * box[normal >= 0 === nearest ? axis : axis + 3];
    }
    return depth;
  }
}

/** How far inside a plane a point is. */
export function pointDepth(planes: Planes, plane: number, point: ArrayLike<number>, at = 0): number {
  const { values } = planes;
  const from = plane * 4;
  return (
    values[from] * point[at] + values[from + 1] * point[at + 1] + values[from + 2] * point[at + 2] + values[from + 3]
  );
}

/** Whether no one plane has the whole box outside; or, for `wholly`, any of it. */
export function admitsBox(planes: Planes, box: ArrayLike<number>, wholly = false): boolean {
  for (let plane = 0; plane < planes.count; plane++) if (planes.boxDepth(plane, box, wholly) < 0) return false;
  return true;
}

/** Adds a plane whose normal may have any length but zero. */
export function addPlane(planes: Planes, x: number, y: number, z: number, distance: number): void {
  const { values } = planes;
  const at = planes.count * 4;
  values[at] = x;
  values[at + 1] = y;
  values[at + 2] = z;
  values[at + 3] = distance;
  planes.addWritten();
}
