import { columnOf } from '../../base/affine.ts';
import { checkInteger, checkObject, checkVec3 } from '../../base/arguments.ts';
import { addScaled, cross, dot, length, normalized, scaled, subtract, type Vec3 } from '../../base/vectors.ts';
import { stagesOf } from '../../scene/graph-of.ts';
import {
  type Copy,
  forEachTriangle,
  type MeasureOptions,
  polygonFrom,
  polygonOf,
  shapesOf,
  startMeasuring,
  visitCopies,
} from '../../scene/parts/copies.ts';
import { type Blade, clipByAll, cutFace, fateOf, seamOf } from '../../scene/parts/cuts.ts';
import type { Polygon } from '../../scene/parts/polygons.ts';
import { areaVector } from '../../scene/parts/polygons.ts';
import type { Scene } from '../../scene/scene.ts';
import { IN_PLANE } from '../../scene/sections/clip.ts';
import type { RayHit } from '../../spatial/queries/ray.ts';
import { windingOf } from './solid.ts';

/** A flat face, in world space. */
export interface FaceMeasure {
  /** In square world units. */
  area: number;
  /** On the side that was hit. */
  normal: Vec3;
  /** The centre of its area. */
  centroid: Vec3;
  /** Its border, for drawing: x, y, z of both ends of each segment, in no set order. */
  outline: Float64Array;
}

/** How far a vertex may be off its face's plane, as a share of the part's size: 16 roundings of a float. */
const OFF_PLANE = 2 ** -20;
/** However thin the triangle that was hit, the face bends by no more than this many radians. */
const MOST_BEND = 1e-3;

/**
 * The flat face under a hit: the triangles of that part which lie in one plane and hang together, or on a section,
 * the part's cap. Null for a line or a point, for a face that is no longer drawn, and for the cut of an open part.
 */
export function measureFace(scene: Scene, hit: RayHit, options: MeasureOptions = {}): FaceMeasure | null {
  const sight = startMeasuring(stagesOf(scene), options);
  const row = sight.graph.handles.row(checkObject('hit', hit).node);
  const [point, normal] = [checkVec3('point', hit.point), checkVec3('normal', hit.normal)];
  let face: FaceMeasure | null = null;
  visitCopies(sight, row, (copy) => {
    if (copy.instance !== null && copy.instance !== hit.instance) return;
    if (hit.section === undefined) face = faceOf(copy, hit, normal);
    else
      face = capOf(
        copy,
        copy.blades.find((blade) => isCapAt(blade, point, normal)),
      );
  });
  return face;
}

const isCapAt = ({ normal: inward, offset }: Blade, point: Vec3, normal: Vec3): boolean =>
  Math.abs(dot(inward, point) + offset) <= IN_PLANE && length(cross(inward, normal)) < MOST_BEND;

function capOf(copy: Copy, blade: Blade | undefined): FaceMeasure | null {
  const winding = windingOf(copy);
  if (!blade || winding === 0) return null;
  const { blades } = copy;
  const fan: Polygon[] = [];
  const outline: Polygon[] = [];
  forEachTriangle(shapesOf(copy.drawable, copy.worldFromLocal), (corners) => {
    if (fateOf(corners, blades) !== 'cut') return;
    const triangle = polygonFrom(corners);
    cutFace(triangle, blades, winding, (polygon, cap) => blades[cap] === blade && fan.push(polygon));
    const seam = seamOf(triangle, blades, blade);
    if (seam) outline.push(seam);
  });
  return summed(fan, subtract([0, 0, 0], blade.normal), outline);
}

function faceOf({ drawable, worldFromLocal, box, blades }: Copy, hit: RayHit, side: Vec3): FaceMeasure | null {
  const shapes = shapesOf(drawable, worldFromLocal);
  const shape = shapes.find(({ primitive }) => primitive === hit.primitive);
  if (shape?.corners !== 3) return null;
  const seed = polygonOf(shape, checkInteger('triangle', hit.triangle, 0, shape.count - 1));
  const size = length(subtract(box.slice(3), box));
  const reach = size + (drawable.deformer ? 0 : length(subtract(columnOf(shape.map, 3), box)));
  const isInPlane = planeTest(seed, OFF_PLANE * reach);

  const polygons = [clipByAll(seed, blades)];
  if (polygons[0].length === 0) return null;
  forEachTriangle(shapes, (corners, each, i) => {
    const isSeed = each === shape && i === hit.triangle;
    if (!isSeed && isInPlane(corners)) polygons.push(clipByAll(polygonFrom(corners), blades));
  });
  // Corners that round to the same floats are one.
  const placeOf = (point: Vec3): string => point.map((value, axis) => Math.fround(value - box[axis] + size)).join();
  const face = joinedToFirst(polygons, placeOf);
  const normal = normalized(face.reduce<Vec3>((sum, polygon) => addScaled(sum, areaVector(polygon), 1), [0, 0, 0]));
  return summed(face, addScaled([0, 0, 0], normal, dot(normal, side) < 0 ? -1 : 1), borderOf(face, placeOf));
}

/** The seed's own corners are off by `slack`, which tilts its plane the more, the thinner it is. */
function planeTest(seed: Polygon, slack: number): (corners: readonly number[]) => boolean {
  const area = areaVector(seed);
  const normal = normalized(area);
  const longest = Math.max(...seed.map((corner, i) => length(subtract(seed[(i + 1) % 3], corner))));
  const bend = Math.min((slack * longest) / (2 * length(area)), MOST_BEND);
  const [origin] = seed;
  return (corners) => {
    for (let at = 0; at < 9; at += 3) {
      const x = corners[at] - origin[0];
      const y = corners[at + 1] - origin[1];
      const z = corners[at + 2] - origin[2];
      const height = x * normal[0] + y * normal[1] + z * normal[2];
      if (Math.abs(height) > slack + bend * Math.sqrt(x * x + y * y + z * z)) return false;
    }
    const own = areaVector(polygonFrom(corners));
    return dot(own, normal) >= 0.99 * length(own);
  };
}

/** By shared corners and not by shared sides, which a T-junction lacks. */
function joinedToFirst(polygons: readonly Polygon[], placeOf: (point: Vec3) => string): Polygon[] {
  const meeting = new Map<string, Polygon[]>();
  for (const polygon of polygons) {
    for (const place of polygon.map(placeOf)) {
      if (!meeting.get(place)?.push(polygon)) meeting.set(place, [polygon]);
    }
  }
  const joined = new Set([polygons[0]]);
  for (const polygon of joined) {
    for (const place of polygon.map(placeOf)) {
      for (const neighbour of meeting.get(place) ?? []) joined.add(neighbour);
      meeting.delete(place);
    }
  }
  return [...joined];
}

/** The sides that no neighbour runs back along. */
function borderOf(polygons: readonly Polygon[], placeOf: (point: Vec3) => string): Polygon[] {
  const sides = new Map<string, Polygon>();
  for (const polygon of polygons) {
    const places = polygon.map(placeOf);
    places.forEach((from, i) => {
      const next = (i + 1) % polygon.length;
      const to = places[next];
      if (from !== to && !sides.delete(`${to} ${from}`)) sides.set(`${from} ${to}`, [polygon[i], polygon[next]]);
    });
  }
  return [...sides.values()];
}

/** A polygon that winds against the others counts against them. */
function summed(polygons: readonly Polygon[], normal: Vec3, outline: readonly Polygon[]): FaceMeasure | null {
  const origin = polygons[0]?.[0];
  let area = 0;
  let moment: Vec3 = [0, 0, 0];
  for (const polygon of polygons) {
    for (let i = 2; i < polygon.length; i++) {
      const triangle = [polygon[0], polygon[i - 1], polygon[i]];
      const signed = dot(areaVector(triangle), normal);
      area += signed;
      for (const corner of triangle) moment = addScaled(moment, subtract(corner, origin), signed / 3);
    }
  }
  if (area === 0) return null;
  const centroid = addScaled(origin, scaled(moment, 1 / area), 1);
  return { area: Math.abs(area), normal, centroid, outline: Float64Array.from(outline.flat(2)) };
}
