import type { Affine } from '../../base/affine.ts';
import type { Vec3 } from '../../base/vectors.ts';

/** Axes whose volume is less than this share of the cube of the longest are too flat to be undone safely. */
const LEAST_VOLUME = 1e-6;
/** Boxes grow by this share of the distance to the ray's origin, which covers that map's rounding and a hit's slack at an edge. */
const SLACK = 1e-8;

/**
 * A ray in one geometry's space, with the distances of the world. It meets far fewer of that geometry's boxes than the
 * ray in the world meets of the boxes around them, and tests each in a third of the time.
 */
export class LocalRay {
  private readonly origin = new Float64Array(3);
  private readonly inverse = new Float64Array(3);
  private slack = 0;
  private near = 0;

  /** Returns false if the map is all but flat. */
  aim(m: Affine, origin: Vec3, direction: Vec3, near: number): boolean {
    const [x, y, z] = [origin[0] - m[3], origin[1] - m[7], origin[2] - m[11]];
    const volume =
      m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
    let longest = 0;
    for (let axis = 0; axis < 3; axis++) {
      // A row of the inverse is the cross product of the other two columns.
      const i = (axis + 1) % 3;
      const j = (axis + 2) % 3;
      const a = (m[4 + i] * m[8 + j] - m[8 + i] * m[4 + j]) / volume;
      const b = (m[8 + i] * m[j] - m[i] * m[8 + j]) / volume;
      const c = (m[i] * m[4 + j] - m[4 + i] * m[j]) / volume;
      this.origin[axis] = a * x + b * y + c * z;
      this.inverse[axis] = 1 / (a * direction[0] + b * direction[1] + c * direction[2]);
      longest = Math.max(longest, Math.abs(m[axis]), Math.abs(m[4 + axis]), Math.abs(m[8 + axis]));
    }
    // Corners are rounded in the world, the more coarsely the further off they are.
    const coarseness = (Math.abs(m[3]) + Math.abs(m[7]) + Math.abs(m[11])) * 8 * Number.EPSILON;
    const reach = (Math.abs(x) + Math.abs(y) + Math.abs(z)) * SLACK;
    this.slack = ((reach + coarseness) * 2 * longest * longest) / Math.abs(volume);
    this.near = near;
    return Math.abs(volume) > LEAST_VOLUME * longest * longest * longest && this.slack < Infinity;
  }

  /** As `Probe.distanceToBox`, for the box at `at`. */
  distanceToBox(boxes: ArrayLike<number>, at: number): number {
    const { origin, inverse } = this;
    let enter = this.near;
    let leave = Infinity;
    for (let axis = 0; axis < 3; axis++) {
      const min = boxes[at + axis];
      const max = boxes[at + axis + 3];
      const slack = this.slack + (Math.abs(min) + Math.abs(max)) * SLACK;
      const low = (min - slack - origin[axis]) * inverse[axis];
      const high = (max + slack - origin[axis]) * inverse[axis];
      // A ray along a face gives NaN, which these comparisons ignore.
      const first = inverse[axis] < 0 ? high : low;
      const last = inverse[axis] < 0 ? low : high;
      if (first > enter) enter = first;
      if (last < leave) leave = last;
    }
    return enter <= leave ? enter : Infinity;
  }
}
