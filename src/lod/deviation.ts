// An upper bound on the Hausdorff distance between two surfaces, by branch and bound.
//
// The distance to one triangle is a convex function, so a convex polygon is nowhere further from that
// triangle than at its corners. Each surface is therefore cut up until every piece has all its corners
// near one triangle of the other. Cuts follow that triangle's edges where they can, which takes about
// as many pieces as there are triangles, however close together the surfaces lie.
import { addScaled, cross, dot, normalized, subtract, type Vec3 } from '../base/vectors.ts';
import type { TriangleTree } from './triangle-tree.ts';

/** Convex. */
type Polygon = Vec3[];

// How far the bound may lie above the largest distance seen. Nearer to 1, it takes more pieces.
const SLACK = 1.1;
// As a share of the bound: a triangle this near to a point will do, and ends the search for a nearer one.
// From 0.5 up, the cuts that a poorer triangle needs cost more than the search saves.
const NEAR_ENOUGH = 0.25;
// As a share of the bound: a cut must take off this much, so that rounding cannot make it repeat.
const THINNEST_CUT = 1 / 16;

/**
 * No point of either surface is further than this from the other. It is `atLeast`, which must be
 * above 0, or at most a tenth more than the true distance.
 */
export function deviation(a: TriangleTree, b: TriangleTree, atLeast: number): number {
  return reach(a, b, reach(b, a, atLeast));
}

function reach(from: TriangleTree, to: TriangleTree, atLeast: number): number {
  let bound = atLeast;
  // Kept from piece to piece, as neighbours mostly share it.
  let target = 0;

  /** The corner furthest from the target, if it is beyond the bound. */
  function strayCorner(piece: Polygon): Vec3 | null {
    let stray: Vec3 | null = null;
    let furthest = bound * bound;
    for (const corner of piece) {
      const squared = to.distanceSquared(corner, target);
      if (squared <= furthest) continue;
      stray = corner;
      furthest = squared;
    }
    return stray;
  }

  /** Raises the bound to take in `point`, and returns a triangle near it. */
  function measure(point: Vec3): number {
    const nearest = to.nearest(point, target, bound * NEAR_ENOUGH);
    bound = Math.max(bound, SLACK * Math.sqrt(to.distanceSquared(point, nearest)));
    return nearest;
  }

  const pieces: Polygon[] = [];
  for (let triangle = 0; triangle < from.triangleCount; triangle++) {
    for (let piece: Polygon | undefined = from.corners(triangle); piece; piece = pieces.pop()) {
      if (!strayCorner(piece)) continue;
      target = measure(centreOf(piece));
      const stray = strayCorner(piece);
      if (!stray) continue;
      const halves = cutAlongEdge(piece, to.corners(target), stray, bound * THINNEST_CUT);
      if (!halves) measure(stray);
      pieces.push(...(halves ?? cutInTwo(piece)));
    }
  }
  return bound;
}

function centreOf(piece: Polygon): Vec3 {
  return piece.reduce((sum, corner) => addScaled(sum, corner, 1 / piece.length), [0, 0, 0]);
}

/** Cuts at the edge of `triangle` that `stray` lies furthest beyond; null if none crosses the piece. */
function cutAlongEdge(piece: Polygon, triangle: Vec3[], stray: Vec3, thinnest: number): Polygon[] | null {
  const normal = cross(subtract(triangle[1], triangle[0]), subtract(triangle[2], triangle[0]));
  let heights: number[] | null = null;
  let furthest = thinnest;
  for (let edge = 0; edge < 3; edge++) {
    const outwards = normalized(cross(subtract(triangle[(edge + 1) % 3], triangle[edge]), normal));
    const offset = dot(triangle[edge], outwards);
    const beyond = dot(stray, outwards) - offset;
    if (beyond <= furthest || !piece.some((corner) => dot(corner, outwards) - offset < -thinnest)) continue;
    heights = piece.map((corner) => dot(corner, outwards) - offset);
    furthest = beyond;
  }
  return heights && cut(piece, heights);
}

/** Cuts halfway between the two corners that are furthest apart. */
function cutInTwo(piece: Polygon): Polygon[] {
  let span: Vec3 = [0, 0, 0];
  let middle = piece[0];
  for (const a of piece) {
    for (const b of piece) {
      const between = subtract(b, a);
      if (dot(between, between) <= dot(span, span)) continue;
      span = between;
      middle = addScaled(a, between, 0.5);
    }
  }
  const heights = piece.map((corner) => dot(subtract(corner, middle), span));
  return cut(piece, heights);
}

/** The parts above and below a plane, given each corner's height over it. */
function cut(piece: Polygon, heights: number[]): Polygon[] {
  const above: Polygon = [];
  const below: Polygon = [];
  for (let i = 0; i < piece.length; i++) {
    const next = (i + 1) % piece.length;
    if (heights[i] >= 0) above.push(piece[i]);
    if (heights[i] <= 0) below.push(piece[i]);
    if (heights[i] * heights[next] >= 0) continue;
    const crossing = addScaled(piece[i], subtract(piece[next], piece[i]), heights[i] / (heights[i] - heights[next]));
    above.push(crossing);
    below.push(crossing);
  }
  return [above, below];
}
