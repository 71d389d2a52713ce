// Sizes of convex polygons, and the gap between two.
import { addScaled, cross, dot, length, scaled, subtract, type Vec3 } from '../../base/vectors.ts';

/** Convex; a segment or a point is one too. */
export type Polygon = Vec3[];

/** Along the normal, and as long as the area. */
export function areaVector(polygon: Polygon): Vec3 {
  let sum: Vec3 = [0, 0, 0];
  for (let i = 2; i < polygon.length; i++) {
    sum = addScaled(sum, cross(subtract(polygon[i - 1], polygon[0]), subtract(polygon[i], polygon[0])), 0.5);
  }
  return sum;
}

/** Sums the areas of triangles, and the signed volumes of the cones from one apex to them. */
export class Cones {
  area = 0;
  volume = 0;
  private readonly apex: ArrayLike<number>;

  /** The apex must be near, or the products of survey coordinates would drown the volume. */
  constructor(apex: ArrayLike<number>) {
    this.apex = apex;
  }

  add(c: readonly number[]): void {
    const { apex } = this;
    const x = (c[4] - c[1]) * (c[8] - c[2]) - (c[5] - c[2]) * (c[7] - c[1]);
    const y = (c[5] - c[2]) * (c[6] - c[0]) - (c[3] - c[0]) * (c[8] - c[2]);
    const z = (c[3] - c[0]) * (c[7] - c[1]) - (c[4] - c[1]) * (c[6] - c[0]);
    this.area += Math.sqrt(x * x + y * y + z * z) / 2;
    this.volume += (x * (c[0] - apex[0]) + y * (c[1] - apex[1]) + z * (c[2] - apex[2])) / 6;
  }
}

/** The nearest two points that were offered so far. */
export class Gap {
  distance = Infinity;
  from: Vec3 = [0, 0, 0];
  to: Vec3 = [0, 0, 0];

  /** Narrows the gap to that from `a` to `b`, if it is less, and returns whether it was. */
  narrow(a: Polygon, b: Polygon): boolean {
    const before = this.distance;
    if (!this.tryFace(a, b, false) || !this.tryFace(b, a, true)) return this.distance < before;
    for (let i = 0; i < a.length; i++) {
      for (let j = 0; j < b.length; j++) this.trySides(a[i], a[(i + 1) % a.length], b[j], b[(j + 1) % b.length]);
    }
    return this.distance < before;
  }

  /** Tries the corners of `other` that lie over the face, and its sides that pierce it. False if no more can be gained. */
  private tryFace(face: Polygon, other: Polygon, swapped: boolean): boolean {
    const area = areaVector(face);
    const size = length(area);
    if (size === 0) return true;
    const normal = scaled(area, 1 / size);
    const heights = other.map((point) => dot(subtract(point, face[0]), normal));
    if (Math.min(...heights) >= this.distance || Math.max(...heights) <= -this.distance) return false;
    other.forEach((point, i) => {
      const next = (i + 1) % other.length;
      if (heights[i] * heights[next] < 0) {
        const hit = addScaled(point, subtract(other[next], point), heights[i] / (heights[i] - heights[next]));
        if (isOver(face, normal, hit)) this.offer(hit, hit);
      }
      if (Math.abs(heights[i]) >= this.distance || !isOver(face, normal, point)) return;
      const foot = addScaled(point, normal, -heights[i]);
      if (swapped) this.offer(point, foot);
      else this.offer(foot, point);
    });
    return this.distance > 0;
  }

  /** Ericson 2005, 5.1.9. */
  private trySides(a0: Vec3, a1: Vec3, b0: Vec3, b1: Vec3): void {
    const [a, b, between] = [subtract(a1, a0), subtract(b1, b0), subtract(b0, a0)];
    // Cross products keep the digits that a · a × b · b − (a · b)² loses for sides that are nearly parallel.
    const normal = cross(a, b);
    const first = share(dot(cross(between, b), normal), dot(normal, normal));
    const alongB = share(dot(a, b) * first - dot(between, b), dot(b, b));
    const alongA = share(dot(a, b) * alongB + dot(between, a), dot(a, a));
    this.offer(addScaled(a0, a, alongA), addScaled(b0, b, alongB));
  }

  private offer(from: Vec3, to: Vec3): void {
    const distance = length(subtract(to, from));
    if (distance >= this.distance) return;
    this.distance = distance;
    this.from = from;
    this.to = to;
  }
}

/** `part / whole`, from 0 to 1, and 0 if both are. */
export const share = (part: number, whole: number): number => (part <= 0 ? 0 : part >= whole ? 1 : part / whole);

/** A face too thin to tell its sides apart has no inside; its sides stand for it. */
function isOver(face: Polygon, normal: Vec3, point: Vec3): boolean {
  return face.every((from, i) => {
    const side = subtract(face[(i + 1) % face.length], from);
    return dot(cross(side, subtract(point, from)), normal) > 0 || dot(side, side) === 0;
  });
}
