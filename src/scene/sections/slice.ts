// From a node and the planes to its caps: the segments along which a plane meets the triangles, then their loops, then
// what those enclose.

import { clamp } from '../../base/clamp.ts';
import { addScaled, type Color, cross, dot, perpendicular, type Vec3 } from '../../base/vectors.ts';
import type { Drawable } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import { INDEX_MASK } from '../../kernels/layout.ts';
import type { Cap, Cuts } from '../../spatial/cuts.ts';
import { addPlane, Planes, pointDepth } from '../../spatial/planes.ts';
import { type Element, ElementSearch } from '../../spatial/queries/elements.ts';
import type { Probe } from '../../spatial/queries/search.ts';
import { capColorOf } from './cap-color.ts';
import { IN_PLANE, keptOf } from './clip.ts';
import { fillLoops } from './fill.ts';
import { Segments } from './loops.ts';

const NO_PLANES = /* @__PURE__ */ new Planes(0);

interface Shape {
  readonly triangles: number[];
  readonly edges: number[];
  /** Before other planes cut it, so that they do not change which cap wins. */
  area: number;
}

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
  /** As `Segments` takes them; a segment's tag is its primitive. */
  private ends: number[] = [];
  private tags: number[] = [];
  /** By primitive, one of its triangles that the plane cuts. */
  private readonly samples = new Map<number, number>();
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
      depths[i] = pointDepth(this.cuts.planes, this.plane, corners, i * 3);
      if (depths[i] < -IN_PLANE) beyond |= 1 << i;
    }
    this.isKept ||=
      Math.min(depths[0], depths[1], depths[2]) <= IN_PLANE && Math.max(depths[0], depths[1], depths[2]) > IN_PLANE;
    if (beyond === 0 || beyond === 7) return false;
    // The corner that is alone on its side.
    const isBeyond = (beyond & (beyond - 1)) === 0;
    const alone = (isBeyond ? beyond : 7 - beyond) >> 1;
    const first = (alone + (isBeyond ? 1 : 2)) % 3;
    const second = 3 - alone - first;
    this.addCrossing(corners, isBeyond ? first : alone, isBeyond ? alone : first);
    this.addCrossing(corners, isBeyond ? second : alone, isBeyond ? alone : second);
    this.tags.push(primitive);
    if (!this.samples.has(primitive)) this.samples.set(primitive, index);
    return false;
  };

  finish(): void {
    if (this.isKept && this.tags.length > 0) this.addCaps();
    this.isKept = false;
    if (this.tags.length === 0) return;
    this.ends = [];
    this.tags = [];
    this.samples.clear();
  }

  /** Always from the kept end, so that the triangles on both sides of an edge give the very same point. */
  private addCrossing(corners: Float64Array, kept: number, beyond: number): void {
    const { depths, ends, u, v } = this;
    const share = Math.max(depths[kept] / (depths[kept] - depths[beyond]), 0);
    if (ends.length === 0) {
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
    ends.push(x, y, 0);
  }

  private addCaps(): void {
    const { node, instance, origin, drawable, u, v } = this;
    const face = this.cuts.faces[this.plane];
    const others = this.otherPlanes();
    if (!others) return;
    const shapes = new Map<number, Shape>();
    for (const primitive of this.samples.keys()) shapes.set(primitive, { triangles: [], edges: [], area: 0 });
    const add = (to: number[], flat: readonly number[], at: number): void => {
      const [x, y] = [flat[at], flat[at + 1]];
      to.push(u[0] * x + v[0] * y, u[1] * x + v[1] * y, u[2] * x + v[2] * y);
    };

    // Importers make a material double-sided where they cannot vouch for the winding.
    const isWound = shapes.size > 1 || !drawable.parts[this.tags[0]].material?.value?.doubleSided;
    const segments = new Segments(this.ends, this.tags, isWound);
    fillLoops(segments.loops, (primitive, outline, area) => {
      const shape = shapes.get(primitive) as Shape;
      const kept = keptOfFlat(outline, others);
      for (let at = 4; at < kept.length; at += 2) {
        add(shape.triangles, kept, 0);
        add(shape.triangles, kept, at - 2);
        add(shape.triangles, kept, at);
      }
      shape.area += area;
    });
    if (face.outline) {
      segments.forEachSide((x0, y0, x1, y1, primitive) => {
        const kept = keptOfFlat([x0, y0, x1, y1], others);
        for (let at = 0; at < kept.length; at += 2) add((shapes.get(primitive) as Shape).edges, kept, at);
      });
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

  /** Those that pass through the slice, in its coordinates; null if one takes all of it away. */
  private otherPlanes(): Planes | null {
    const { planes, faces } = this.cuts;
    const { ends, u, v } = this;
    let others = NO_PLANES;
    for (let plane = 0; plane < planes.count; plane++) {
      if (plane === this.plane) continue;
      const { normal, cap } = faces[plane];
      const [x, y, depth] = [-dot(normal, u), -dot(normal, v), pointDepth(planes, plane, this.origin)];
      let [least, most] = [Infinity, -Infinity];
      for (let at = 0; at < ends.length; at += 3) {
        least = Math.min(least, x * ends[at] + y * ends[at + 1] + depth);
        most = Math.max(most, x * ends[at] + y * ends[at + 1] + depth);
      }
      // Of planes that coincide, the first makes the cap.
      const isFirst = cap && plane < this.plane && dot(normal, faces[this.plane].normal) > 0;
      if (most <= IN_PLANE && (least < -IN_PLANE || isFirst)) return null;
      if (least >= -IN_PLANE) continue;
      if (others === NO_PLANES) others = new Planes(planes.count);
      addPlane(others, x, y, 0, depth);
    }
    return others;
  }
}

/** `keptOf` for x and y of each corner. */
function keptOfFlat(corners: readonly number[], planes: Planes): readonly number[] {
  if (planes.count === 0) return corners;
  const shape: Vec3[] = [];
  for (let at = 0; at < corners.length; at += 2) shape.push([corners[at], corners[at + 1], 0]);
  const kept = keptOf(shape, planes);
  return kept === shape ? corners : kept.flatMap((corner) => corner.slice(0, 2));
}

/**
 * An opaque cap wins over a blended one, then the smaller over the larger, so that a screw shows in the plate that it
 * overlaps. Areas within 0.1% count as equal, or rounding would have two equal parts flicker as the plane moves.
 *   45       44        23 22      0
 *  | opaque | smallness  |  number |
 */
function rankOf(area: number, isBlended: boolean, number: number): number {
  const smallness = clamp(Math.round(2 ** 20 - Math.log(area) * 1024), 0, 2 ** 21);
  return (isBlended ? 0 : 2 ** 45) + smallness * 2 ** 23 + (number & INDEX_MASK) + 1;
}
