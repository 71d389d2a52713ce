// From a node and the planes to its caps: the segments along which a plane meets the triangles, then their loops, then
// what those enclose.

import { addScaled, type Color, cross, dot, perpendicular, type Vec3 } from '../../base/vectors.ts';
import type { Drawable } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import { INDEX_MASK } from '../../kernels/layout.ts';
import type { Cap, Cuts } from '../../spatial/cuts.ts';
import { Planes } from '../../spatial/planes.ts';
import { type Element, ElementSearch } from '../../spatial/queries/elements.ts';
import type { Probe } from '../../spatial/queries/search.ts';
import { capColorOf } from './cap-color.ts';
import { IN_PLANE, keptOf } from './clip.ts';
import { fillLoops } from './fill.ts';
import { closedLoopsOf, SEGMENT } from './loops.ts';

/** Whether a box has some of itself well on either side of a plane. */
export const straddles = (planes: Planes, plane: number, box: ArrayLike<number>): boolean =>
  planes.boxDepth(plane, box) > IN_PLANE && planes.boxDepth(plane, box, true) < -IN_PLANE;

/** The caps of a node whose world box is `box`. */
export function sliceNode(graph: Graph, cuts: Cuts, row: number, drawable: Drawable, box: ArrayLike<number>): Cap[] {
  const { planes, faces } = cuts;
  const caps: Cap[] = [];
  for (let plane = 0; plane < planes.count; plane++) {
    if (!faces[plane].cap || !straddles(planes, plane, box)) continue;
    const touches = (each: Float64Array) =>
      planes.boxDepth(plane, each) >= -IN_PLANE && planes.boxDepth(plane, each, true) <= IN_PLANE;
    const probe: Probe = { limit: 0, distanceToBox: (each) => (touches(each) ? 0 : Infinity) };
    const slice = new Slice(cuts, plane, graph.handles.handleOfRow.array[row], drawable, caps);
    new ElementSearch(graph, probe).someUncut(row, drawable, slice.add);
    slice.finish();
  }
  return caps;
}

/** One plane's way through a node, a copy of its mesh at a time. Its primitives go together: a solid may be made of several. */
class Slice {
  private readonly cuts: Cuts;
  private readonly plane: number;
  private readonly node: number;
  private readonly drawable: Drawable;
  private readonly caps: Cap[];
  /** The axes of the plane, anticlockwise about its face's normal. */
  private readonly u: Vec3;
  private readonly v: Vec3;
  private readonly depths = new Float64Array(3);
  // Of the copy.
  private instance: number | null = null;
  private origin: Vec3 = [0, 0, 0];
  private segments: number[] = [];
  /** By primitive, one of its triangles that the plane cuts. */
  private samples = new Map<number, number>();
  /** Whether it reaches from the plane into what is kept, and does not just stand on it. */
  private isKept = false;

  constructor(cuts: Cuts, plane: number, node: number, drawable: Drawable, caps: Cap[]) {
    this.cuts = cuts;
    this.plane = plane;
    this.node = node;
    this.drawable = drawable;
    this.caps = caps;
    this.u = perpendicular(cuts.faces[plane].normal);
    this.v = cross(cuts.faces[plane].normal, this.u);
  }

  readonly add = ({ corners, cornerCount, instance, primitive, index }: Element): boolean => {
    if (cornerCount !== 3) return false;
    if (instance !== this.instance) this.finish();
    this.instance = instance;
    const { depths } = this;
    let beyond = 0;
    for (let i = 0; i < 3; i++) {
      depths[i] = this.cuts.planes.pointDepth(this.plane, corners, i * 3);
      if (depths[i] < -IN_PLANE) beyond |= 1 << i;
    }
    this.isKept ||=
      Math.min(depths[0], depths[1], depths[2]) <= IN_PLANE && Math.max(depths[0], depths[1], depths[2]) > IN_PLANE;
    if (beyond === 0 || beyond === 7) return false;
    // The corner that is alone on its side.
    const isBeyond = (beyond & (beyond - 1)) === 0;
    const alone = (isBeyond ? beyond : 7 - beyond) >> 1;
    for (const step of isBeyond ? [1, 2] : [2, 1]) {
      const other = (alone + step) % 3;
      this.addCrossing(corners, isBeyond ? other : alone, isBeyond ? alone : other);
    }
    this.segments.push(primitive);
    if (!this.samples.has(primitive)) this.samples.set(primitive, index);
    return false;
  };

  finish(): void {
    if (this.isKept && this.segments.length > 0) this.addCaps();
    this.segments = [];
    this.samples = new Map();
    this.isKept = false;
  }

  /** Always from the kept end, so that the triangles on both sides of an edge give the very same point. */
  private addCrossing(corners: Float64Array, kept: number, beyond: number): void {
    const { depths, segments, u, v } = this;
    const share = Math.max(depths[kept] / (depths[kept] - depths[beyond]), 0);
    if (segments.length === 0) {
      const corner = corners.subarray(kept * 3);
      this.origin = addScaled(corner, this.cuts.faces[this.plane].normal, depths[kept]);
    }
    let [x, y] = [0, 0];
    for (let axis = 0; axis < 3; axis++) {
      const from = corners[kept * 3 + axis];
      const offset = from - this.origin[axis] + (corners[beyond * 3 + axis] - from) * share;
      x += offset * u[axis];
      y += offset * v[axis];
    }
    segments.push(x, y);
  }

  private addCaps(): void {
    const { node, instance, origin, drawable, segments, u, v } = this;
    const face = this.cuts.faces[this.plane];
    const others = this.otherPlanes();
    const pointAt = (x: number, y: number): Vec3 => [u[0] * x + v[0] * y, u[1] * x + v[1] * y, u[2] * x + v[2] * y];
    const shapes = new Map<number, { triangles: number[]; edges: number[]; area: number }>();
    for (const primitive of this.samples.keys()) shapes.set(primitive, { triangles: [], edges: [], area: 0 });

    fillLoops(closedLoopsOf(segments), (primitive, outline, area) => {
      const shape = shapes.get(primitive) as { triangles: number[]; area: number };
      const polygon: Vec3[] = [];
      for (let at = 0; at < outline.length; at += 2) polygon.push(pointAt(outline[at], outline[at + 1]));
      const kept = keptOf(polygon, others);
      for (let i = 2; i < kept.length; i++) shape.triangles.push(...kept[0], ...kept[i - 1], ...kept[i]);
      shape.area += area;
    });
    for (let at = 0; face.outline && at < segments.length; at += SEGMENT) {
      const ends = [pointAt(segments[at], segments[at + 1]), pointAt(segments[at + 2], segments[at + 3])];
      for (const end of keptOf(ends, others)) shapes.get(segments[at + 4])?.edges.push(...end);
    }

    for (const [primitive, { triangles, edges, area }] of shapes) {
      if (triangles.length + edges.length === 0) continue;
      const part = drawable.parts[primitive];
      const own = capColorOf(drawable, part, this.samples.get(primitive) as number, instance);
      const alpha = (part.material?.value?.alphaMode === 'blend' ? own[3] : 1) * (face.capColor?.[3] ?? 1);
      const [r, g, b] = face.capColor ?? own;
      const color: Color = [r, g, b, alpha];
      const isBlended = alpha < 1 || part.material?.value?.alphaMode === 'blend';
      const rank = rankOf(area, isBlended, node + (instance ?? 0));
      this.caps.push({ node, instance, primitive, part, face, color, isBlended, rank, origin, triangles, edges });
    }
  }

  /** Relative to the origin. Of planes that coincide, the first makes the cap. */
  private otherPlanes(): Planes {
    const { planes, faces } = this.cuts;
    const others = new Planes(planes.count);
    for (let plane = 0; plane < planes.count; plane++) {
      if (plane === this.plane) continue;
      const [x, y, z] = faces[plane].normal;
      const depth = planes.pointDepth(plane, this.origin);
      const coincides = Math.abs(depth) <= IN_PLANE && dot(faces[plane].normal, faces[this.plane].normal) > 1 - 1e-15;
      others.add(-x, -y, -z, coincides && plane < this.plane && faces[plane].cap ? -1 : depth);
    }
    return others;
  }
}

/**
 * An opaque cap wins over a blended one, then the smaller over the larger, so that a screw shows in the plate that it
 * overlaps. Areas within 0.1% count as equal, or rounding would have two equal parts flicker as the plane moves.
 *   45       44        23 22      0
 *  | opaque | smallness  |  number |
 */
function rankOf(area: number, isBlended: boolean, number: number): number {
  const smallness = Math.min(Math.max(Math.round(2 ** 20 - Math.log(area) * 1024), 0), 2 ** 21);
  return (isBlended ? 0 : 2 ** 45) + smallness * 2 ** 23 + (number & INDEX_MASK) + 1;
}
