import { HelioError } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { Vec3 } from '../../base/vectors.ts';
import { stagesOf } from '../../scene/graph-of.ts';
import { type MeasureOptions, startMeasuring } from '../../scene/parts/copies.ts';
import { Gap } from '../../scene/parts/polygons.ts';
import { type Subtrees, topsOf } from '../../scene/parts/subtrees.ts';
import type { Scene } from '../../scene/scene.ts';
import { type Branch, Fork, treeOver } from './branches.ts';

/** The shortest line between two parts or assemblies. */
export interface Clearance {
  /** In world units; 0 if they touch or cross. */
  distance: number;
  /** The nearest part of the first side, and its nearest point. */
  from: { node: NodeHandle; point: Vec3 };
  /** The same, of the second side. */
  to: { node: NodeHandle; point: Vec3 };
}

/** Distances that differ by less than this share of the coordinates are one, but for the rounding of matrix products. */
const ROUNDING = 2 ** -48;

/**
 * The least distance between the surfaces of two parts or assemblies, as they are drawn; null if nothing is drawn of
 * one of them. If one lies below the other in the tree, it is measured against the rest of that.
 */
export function measureClearance(
  scene: Scene,
  from: Subtrees,
  to: Subtrees,
  options: MeasureOptions = {},
): Clearance | null {
  const sight = startMeasuring(stagesOf(scene), options);
  const { graph } = sight;
  const sides = [topsOf(graph, from), topsOf(graph, to)];
  for (const row of sides[0]) {
    if (sides[1].has(row)) throw new HelioError('INVALID_ARGUMENT', `${graph.label(row)} is on both sides`);
  }
  const [first, second] = sides.map((tops, side) => treeOver(sight, tops, sides[1 - side]));
  return first && second && findNearest(first, second);
}

/** Depth first and nearest first, so that an early answer rules out most pairs, and parts that touch end it at once. */
function findNearest(first: Branch, second: Branch): Clearance | null {
  const tie = ROUNDING * Math.max(...[...first.box, ...second.box].map(Math.abs));
  const gap = new Gap();
  let nodes: NodeHandle[] | null = null;
  const pairs = [{ a: first, b: second, least: 0, apart: 0 }];
  for (let pair = pairs.pop(); pair && gap.distance > tie; pair = pairs.pop()) {
    const { a, b, least } = pair;
    if (least >= gap.distance - tie || (nodes && areApart(a, b, gap, gap.distance - tie))) continue;
    if (!(a instanceof Fork || b instanceof Fork)) {
      if (gap.narrow(a.polygon, b.polygon)) nodes = [a.node, b.node];
      continue;
    }
    const opensFirst = a instanceof Fork && !(b instanceof Fork && girth(b.box) > girth(a.box));
    const below = ((opensFirst ? a : b) as Fork).branches.map((branch) =>
      opensFirst ? pairOf(branch, b) : pairOf(a, branch),
    );
    pairs.push(...below.sort((p, q) => q.least - p.least || q.apart - p.apart));
  }
  if (!nodes) return null;
  const touches = gap.distance <= tie;
  return {
    distance: touches ? 0 : gap.distance,
    from: { node: nodes[0], point: [...gap.from] },
    to: { node: nodes[1], point: [...(touches ? gap.from : gap.to)] },
  };
}

/**
 * Whether the shadows of two branches on some line lie at least `distance` apart. Boxes alone would leave every pair of
 * triangles near the answer to be tried. The lines are that of the gap so far, and that through their centres.
 */
function areApart(a: Branch, b: Branch, { from, to }: Gap, distance: number): boolean {
  const { points: first } = a;
  const { points: second } = b;
  if (!first || !second) return false;
  const areApartAlong = (x: number, y: number, z: number): boolean => {
    const needed = distance * Math.sqrt(x * x + y * y + z * z);
    const shadowOf = (points: number[], at: number): number =>
      x * (points[at] - from[0]) + y * (points[at + 1] - from[1]) + z * (points[at + 2] - from[2]);
    let end = -Infinity;
    for (let at = 0; at < first.length; at += 3) end = Math.max(end, shadowOf(first, at));
    for (let at = 0; at < second.length; at += 3) if (shadowOf(second, at) - end < needed) return false;
    return needed > 0;
  };
  const offset = (axis: number): number => b.box[axis] - a.box[axis] + (b.box[axis + 3] - a.box[axis + 3]);
  return (
    areApartAlong(to[0] - from[0], to[1] - from[1], to[2] - from[2]) || areApartAlong(offset(0), offset(1), offset(2))
  );
}

const girth = (box: number[]): number => box[3] - box[0] + (box[4] - box[1]) + (box[5] - box[2]);

/** `least` is the distance between the boxes. `apart` orders those that overlap, by their centres. */
function pairOf(a: Branch, b: Branch) {
  let [squared, apart] = [0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const [before, after] = [a.box[axis] - b.box[axis + 3], b.box[axis] - a.box[axis + 3]];
    squared += Math.max(before, after, 0) ** 2;
    apart += (before - after) ** 2;
  }
  return { a, b, least: Math.sqrt(squared), apart };
}
