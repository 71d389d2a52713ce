import { MAX_PLANES } from '../kernels/layout.ts';

/** A convex volume: the points `p` with `normal · p + distance ≥ 0` for each plane. Normals have length 1. */
export class Planes {
  count = 0;
  /** Normal x, y, z and distance of each. */
  readonly values: Float64Array;

  constructor(capacity = MAX_PLANES) {
    this.values = new Float64Array(capacity * 4);
  }

  /** Adds a plane whose normal may have any length but zero. */
  add(x: number, y: number, z: number, distance: number): void {
    const { values } = this;
    const scale = 1 / Math.sqrt(x * x + y * y + z * z);
    const at = this.count++ * 4;
    values[at] = x * scale;
    values[at + 1] = y * scale;
    values[at + 2] = z * scale;
    values[at + 3] = distance * scale;
  }

  /** How far inside a plane a point is. */
  pointDepth(plane: number, point: ArrayLike<number>, at = 0): number {
    const { values } = this;
    const from = plane * 4;
    return (
      values[from] * point[at] + values[from + 1] * point[at + 1] + values[from + 2] * point[at + 2] + values[from + 3]
    );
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

  /** Whether no one plane has the whole box outside; or, for `wholly`, any of it. */
  admitsBox(box: ArrayLike<number>, wholly = false): boolean {
    for (let plane = 0; plane < this.count; plane++) if (this.boxDepth(plane, box, wholly) < 0) return false;
    return true;
  }
}
