import earcut from 'earcut';
import { HelioError } from '../../../base/errors.ts';
import { cross, dot, normalized, perpendicular, subtract, type Vec3 } from '../../../base/vectors.ts';
import type { Budget } from '../budget.ts';
import type { Numbers } from '../layer/layer.ts';

/** The faces of a mesh. A corner is a place in `indices`. */
export class Polygons {
  readonly points: Numbers;
  readonly indices: Numbers;
  /** Each face's first corner, and then the number of corners. */
  readonly starts: Int32Array;
  /** Whether faces wind clockwise. */
  private readonly isLeftHanded: boolean;
  private readonly budget: Budget;

  constructor(points: Numbers, counts: Numbers, indices: Numbers, isLeftHanded: boolean, budget: Budget) {
    this.budget = budget;
    this.points = points;
    this.indices = indices;
    this.isLeftHanded = isLeftHanded;
    this.starts = new Int32Array(counts.length + 1);
    let corners = 0;
    for (let face = 0; face < counts.length; face++) {
      corners += counts[face] >= 0 && Number.isInteger(counts[face]) ? counts[face] : NaN;
      this.starts[face + 1] = corners;
    }
    if (corners !== indices.length) {
      throw new HelioError(
        'INVALID_FILE',
        `faceVertexCounts add up to ${corners}, but there are ${indices.length} faceVertexIndices`,
      );
    }
    const stray = indices.find(
      (index: number) => !(Number.isInteger(index) && index >= 0 && index * 3 + 3 <= points.length),
    );
    if (stray !== undefined) {
      throw new HelioError(
        'INVALID_FILE',
        `a face has the point ${stray}, but there are only ${Math.floor(points.length / 3)}`,
      );
    }
  }

  get count(): number {
    return this.starts.length - 1;
  }

  /** Calls `add` with the corners of each of a face's triangles, anticlockwise. */
  triangulate(face: number, add: (a: number, b: number, c: number) => void): void {
    const first = this.starts[face];
    const count = this.starts[face + 1] - first;
    const put = (a: number, b: number, c: number): void =>
      this.isLeftHanded ? add(first + a, first + c, first + b) : add(first + a, first + b, first + c);
    const ears = count > 3 ? this.earsIfConcave(face) : null;
    if (!ears) for (let i = 2; i < count; i++) put(0, i - 1, i);
    else for (let i = 0; i < ears.length; i += 3) put(ears[i], ears[i + 1], ears[i + 2]);
  }

  /** For each point, the mean of its faces' normals, by their areas. */
  smoothNormals(): Float32Array {
    const sums = new Float64Array(this.points.length);
    for (let face = 0; face < this.count; face++) {
      const normal = areaNormal(this.cornersOf(face));
      for (let corner = this.starts[face]; corner < this.starts[face + 1]; corner++) {
        for (let axis = 0; axis < 3; axis++) sums[this.indices[corner] * 3 + axis] += normal[axis];
      }
    }
    const normals = new Float32Array(sums.length);
    for (let at = 0; at < sums.length; at += 3) {
      const size = (Math.hypot(sums[at], sums[at + 1], sums[at + 2]) || 1) * (this.isLeftHanded ? -1 : 1);
      for (let axis = 0; axis < 3; axis++) normals[at + axis] = sums[at + axis] / size;
    }
    return normals;
  }

  /** Relative to the first. */
  private cornersOf(face: number): Vec3[] {
    const { points, indices, starts } = this;
    const origin = indices[starts[face]] * 3;
    const corners: Vec3[] = [];
    for (let corner = starts[face]; corner < starts[face + 1]; corner++) {
      const at = indices[corner] * 3;
      corners.push([
        points[at] - points[origin],
        points[at + 1] - points[origin + 1],
        points[at + 2] - points[origin + 2],
      ]);
    }
    return corners;
  }

  /** Null if a fan from the first corner covers the face, which is how USD draws every face. */
  private earsIfConcave(face: number): number[] | null {
    const corners = this.cornersOf(face);
    const normal = areaNormal(corners);
    if (!corners.some((corner, i) => i > 1 && dot(cross(corners[i - 1], corner), normal) < 0)) return null;
    // Clipping ears takes this long where the outline crosses itself.
    this.budget.spend('steps', corners.length ** 2 / 4);
    const across = perpendicular(normalized(normal));
    const up = cross(normalized(normal), across);
    const ears = earcut(corners.flatMap((corner) => [dot(corner, across), dot(corner, up)]));
    for (let i = 0; i < ears.length; i += 3) {
      const [a, b, c] = ears.slice(i, i + 3);
      const facing = dot(cross(subtract(corners[b], corners[a]), subtract(corners[c], corners[a])), normal);
      if (facing < 0) [ears[i + 1], ears[i + 2]] = [c, b];
    }
    return ears.length > 0 ? ears : null;
  }
}

/** As long as twice the area. */
function areaNormal(corners: readonly Vec3[]): Vec3 {
  const sum: Vec3 = [0, 0, 0];
  for (let i = 2; i < corners.length; i++) {
    const part = cross(corners[i - 1], corners[i]);
    for (let axis = 0; axis < 3; axis++) sum[axis] += part[axis];
  }
  return sum;
}
