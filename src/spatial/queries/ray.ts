import type { Affine } from '../../base/affine.ts';
import { checkBoolean, checkNumber, checkObject, checkVec3 } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { checkDirection } from '../../base/rotation.ts';
import { addScaled, cross, dot, length, normalized, scaled, subtract, type Vec3 } from '../../base/vectors.ts';
import { MIRRORED } from '../../kernels/layout.ts';
import type { IndexedGraph } from '../indexed-graph.ts';
import { cornerOf } from './closest-point.ts';
import { type Element, ElementSearch } from './elements.ts';
import { LocalRay } from './local-ray.ts';
import { cutsFor, isWithin, type Probe, type QueryOptions, search } from './search.ts';

/** In world space. */
export interface Ray {
  /** Where the ray starts. */
  origin: ArrayLike<number>;
  /** Of any length but zero. */
  direction: ArrayLike<number>;
  /** The distance from which hits count. Default: 0. */
  near?: number;
  /** The distance up to which hits count. Default: `Infinity`. */
  far?: number;
  /** A pixel is `base + slope · distance` wide along the ray. `view.rayFromPixel` fills this in. */
  pixelSize?: { base: number; slope: number };
}

/** What a ray hits. By default, what would be drawn. */
export interface RayOptions extends QueryOptions {
  /** Hits the back of single-sided faces too. Default: false. */
  backFaces?: boolean;
  /** How near the ray must pass to a line or a point, in world units. Default: 0. */
  tolerance?: number;
  /** The same in pixels, for a ray with a `pixelSize`. The two add up. Default: 0. */
  pixelTolerance?: number;
}

/** Where a ray met a node, in world space. */
export interface RayHit {
  /** The node that was hit. */
  node: NodeHandle;
  /** Along the ray, in world units. */
  distance: number;
  /** On the triangle, line or point. */
  point: Vec3;
  /** Of the side that was hit; for a line or a point, back along the ray. */
  normal: Vec3;
  /** The index of the mesh's primitive. */
  primitive: number;
  /** The index of the triangle, segment or point in its geometry; −1 on a cap. */
  triangle: number;
  /** The row of an instance set or a data layer, or the number of the file's GPU instance that the node is; else 0. */
  instance: number;
  /** Only on a cap: the section that made it. */
  section?: NodeHandle;
}

/** A ray through an edge hits the triangles on both sides, whichever way it rounds. */
const EDGE_SLACK = 1e-9;
/** A segment whose squared sine against the ray is less runs along it, but for rounding. */
const PARALLEL_SQUARED = 1e-24;

/** Caps this near to each other along a ray lie in one plane, so their ranks decide between them. */
const SAME_CUT = 2e-6;

export class RayProbe implements Probe {
  limit: number;
  readonly origin: Vec3;
  readonly direction: Vec3;
  private readonly inverse: Vec3;
  private readonly local = new LocalRay();
  private readonly near: number;
  readonly far: number;
  /** Lines and points are hit within `radius + widening · distance`. */
  private readonly radius: number;
  private readonly widening: number;

  constructor(ray: Ray, options: RayOptions) {
    const { origin, direction, near = 0, far = Infinity, pixelSize } = checkObject('ray', ray);
    const { tolerance = 0, pixelTolerance = 0 } = checkObject('options', options);
    this.origin = checkVec3('origin', origin);
    this.direction = checkDirection('direction', direction);
    this.inverse = [1 / this.direction[0], 1 / this.direction[1], 1 / this.direction[2]];
    this.near = checkNumber('near', near, 0);
    if (typeof far !== 'number' || !(far >= near)) throw invalid('far', `near (${near}) or more`, far);
    this.limit = this.far = far;
    if (checkNumber('pixelTolerance', pixelTolerance, 0) > 0 && !pixelSize) {
      throw new HelioError(
        'INVALID_ARGUMENT',
        'pixelTolerance needs a ray with a pixelSize, as view.rayFromPixel gives',
      );
    }
    const { base, slope } = pixelSize ?? { base: 0, slope: 0 };
    this.radius = checkNumber('tolerance', tolerance, 0) + pixelTolerance * checkNumber('pixelSize.base', base, 0);
    this.widening = pixelTolerance * checkNumber('pixelSize.slope', slope, 0);
  }

  distanceToBox(box: Float64Array): number {
    const { origin, direction, inverse } = this;
    let margin = this.radius;
    if (this.widening > 0) {
      let furthest = 0;
      for (let axis = 0; axis < 3; axis++) {
        furthest += (box[direction[axis] < 0 ? axis : axis + 3] - origin[axis]) * direction[axis];
      }
      margin += this.widening * Math.max(furthest, this.near);
    }
    let enter = this.near;
    let leave = Infinity;
    for (let axis = 0; axis < 3; axis++) {
      const low = (box[axis] - margin - origin[axis]) * inverse[axis];
      const high = (box[axis + 3] + margin - origin[axis]) * inverse[axis];
      // A ray along a face gives NaN, which these comparisons ignore.
      const first = inverse[axis] < 0 ? high : low;
      const last = inverse[axis] < 0 ? low : high;
      if (first > enter) enter = first;
      if (last < leave) leave = last;
    }
    return enter <= leave ? enter : Infinity;
  }

  seenFrom(worldFromLocal: Affine): LocalRay | null {
    return this.local.aim(worldFromLocal, this.origin, this.direction, this.near) ? this.local : null;
  }

  /** Möller and Trumbore 1997. `facing` is 1 to hit only anticlockwise faces, −1 only clockwise ones, and 0 both. */
  distanceToTriangle(corners: Float64Array, facing: number): number {
    const { origin, direction: d } = this;
    // In scalars: the vector functions serve arrays of so many kinds that they would take half of a ray's time.
    const bx = corners[3] - corners[0];
    const by = corners[4] - corners[1];
    const bz = corners[5] - corners[2];
    const cx = corners[6] - corners[0];
    const cy = corners[7] - corners[1];
    const cz = corners[8] - corners[2];
    const px = d[1] * cz - d[2] * cy;
    const py = d[2] * cx - d[0] * cz;
    const pz = d[0] * cy - d[1] * cx;
    const determinant = bx * px + by * py + bz * pz;
    if (determinant === 0 || determinant * facing < 0) return Infinity;
    const ox = origin[0] - corners[0];
    const oy = origin[1] - corners[1];
    const oz = origin[2] - corners[2];
    const u = (ox * px + oy * py + oz * pz) / determinant;
    const qx = oy * bz - oz * by;
    const qy = oz * bx - ox * bz;
    const qz = ox * by - oy * bx;
    const v = (d[0] * qx + d[1] * qy + d[2] * qz) / determinant;
    const distance = (cx * qx + cy * qy + cz * qz) / determinant;
    return u >= -EDGE_SLACK && v >= -EDGE_SLACK && u + v <= 1 + EDGE_SLACK && distance >= this.near
      ? distance
      : Infinity;
  }

  /**
   * Where the ray passes a segment or a lone point, if it does so within the tolerance. Of the part between `near`
   * and `far`, it is the point that uses the least share of the tolerance: in pixels, the nearest in the picture.
   */
  pass({ corners, cornerCount }: Element): { point: Vec3; distance: number } | null {
    const { origin, direction, near, far, radius, widening } = this;
    const distanceTo = (point: Vec3): number => dot(subtract(point, origin), direction);
    let [a, b] = [cornerOf(corners, 0), cornerOf(corners, cornerCount - 1)];
    if (distanceTo(a) > distanceTo(b)) [a, b] = [b, a];
    const [from, to] = [distanceTo(a), distanceTo(b)];
    if (to < near || from > far) return null;

    // At the share `s` of the way from `a` to `b`, the miss is `offset + s · drift`. The slope of its
    // length over the tolerance there has the sign of `first + s · rise`.
    const along = subtract(b, a);
    const offset = addScaled(subtract(a, origin), direction, -from);
    const drift = addScaled(along, direction, from - to);
    const [width, flare] = widening > 0 ? [radius + widening * from, widening * (to - from)] : [1, 0];
    const first = dot(offset, drift) * width - dot(offset, offset) * flare;
    const rise = dot(drift, drift) * width - dot(offset, drift) * flare;
    const start = from < near ? (near - from) / (to - from) : 0;
    const end = to > far ? (far - from) / (to - from) : 1;
    const isLevel = flare === 0 && dot(drift, drift) <= PARALLEL_SQUARED * dot(along, along);
    let share = start;
    if (!isLevel && first + start * rise < 0) share = first + end * rise > 0 ? -first / rise : end;

    const distance = Math.min(Math.max(from + share * (to - from), near), far);
    const hits = length(addScaled(offset, drift, share)) <= radius + widening * distance;
    return hits ? { point: addScaled(a, along, share), distance } : null;
  }
}

/** The nearest hit, any one hit, or the nearest hit on each node, nearest first. */
export function castRay(
  scene: IndexedGraph,
  ray: Ray,
  options: RayOptions,
  wanted: 'nearest' | 'any' | 'all',
): RayHit[] {
  const probe = new RayProbe(ray, options);
  const backFaces = checkBoolean('backFaces', options.backFaces ?? false);
  const cuts = cutsFor(scene.graph, options);
  const elements = new ElementSearch(scene.graph, probe, cuts);
  const hits: RayHit[] = [];
  const ranks = new Map<RayHit, number>();
  const precedence = (distance: number, rank: number, other: RayHit): number => {
    const ahead = cuts && Math.abs(distance - other.distance) < SAME_CUT ? (ranks.get(other) ?? 0) - rank : 0;
    return ahead || distance - other.distance;
  };

  search(scene, probe, options, (node, row, drawable) => {
    if (!drawable.renderer.pickable) return;
    const front = scene.graph.poses.flags.array[row * 2 + 1] & MIRRORED ? -1 : 1;
    const slot = wanted === 'all' ? hits.length : 0;
    elements.some(row, drawable, (element) => {
      const isTriangle = element.cornerCount === 3;
      const passing = isTriangle ? null : probe.pass(element);
      const { cap } = element;
      const facing = backFaces ? 0 : cap ? 1 : element.part.material?.value?.doubleSided ? 0 : front;
      const distance = isTriangle ? probe.distanceToTriangle(element.corners, facing) : (passing?.distance ?? Infinity);
      if (!isWithin(probe, distance) || (hits[slot] && precedence(distance, cap?.rank ?? 0, hits[slot]) >= 0))
        return false;
      hits[slot] = {
        node,
        distance,
        point: passing?.point ?? addScaled(probe.origin, probe.direction, distance),
        normal: normalTowards(element, probe.direction),
        primitive: element.primitive,
        triangle: element.index,
        instance: element.instance ?? scene.graph.gpuInstances.peek(node)?.index ?? 0,
      };
      if (cap) ranks.set(Object.assign(hits[slot], { section: cap.face.section }), cap.rank);
      probe.limit = wanted === 'any' ? -1 : cuts ? Math.min(distance + SAME_CUT, probe.far) : distance;
      return wanted === 'any';
    });
    if (wanted === 'all') probe.limit = probe.far;
  });
  return hits.sort((a, b) => precedence(a.distance, ranks.get(a) ?? 0, b));
}

function normalTowards({ corners, cornerCount, cap }: Element, direction: Vec3): Vec3 {
  const a = cornerOf(corners, 0);
  const across = () => cross(subtract(cornerOf(corners, 1), a), subtract(cornerOf(corners, 2), a));
  const axis = cap?.face.normal ?? (cornerCount === 3 ? across() : direction);
  // Adding to 0 turns −0 into 0.
  return addScaled([0, 0, 0], normalized(scaled(axis, dot(axis, direction) > 0 ? -1 : 1)), 1);
}
