import { addScaled, cross, dot, subtract, type Vec3 } from '../../base/vectors.ts';
import type { Drawable } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import { MAX_PLANES } from '../../kernels/layout.ts';
import type { Cap, CutFace } from '../../spatial/cuts.ts';
import type { IndexedGraph } from '../../spatial/indexed-graph.ts';
import { addPlane, type Planes, pointDepth } from '../../spatial/planes.ts';
import { cornerOf } from '../../spatial/queries/closest-point.ts';
import type { Element, ElementSearch } from '../../spatial/queries/elements.ts';
import { exactBox } from '../../spatial/queries/search.ts';
import type { CapList, CutFeed } from '../../view/cut-feed.ts';
import { rounded, type Stop } from '../../view/explain/explanation.ts';
import { blame, type Subject } from '../../view/explain/scene-stages.ts';
import type { VisibilityList } from '../../view/visibility-list.ts';
import { Caps } from './caps.ts';
import { IN_PLANE, keptOf } from './clip.ts';

/** The corners of a triangle lie on a line, but for rounding, if the sine of its angle is less than this, squared. */
const FLAT_SINE_SQUARED = 1e-18;

/** A plane runs along an axis, but for rounding, if its normal has less than this on it. */
const LEVEL = 1e-9;

/** The rule by which one placing of a scene's sections cuts boxes, elements and lists. */
export class SceneCuts implements CutFeed {
  readonly planes: Planes;
  readonly faces: readonly CutFace[];
  private readonly graph: Graph;
  private readonly caps: Caps;
  private readonly box = new Float64Array(6);

  constructor(graph: Graph, planes: Planes, faces: readonly CutFace[]) {
    this.graph = graph;
    this.planes = planes;
    this.faces = faces;
    this.caps = new Caps(graph, this);
  }

  keeps(box: ArrayLike<number>, wholly = false): boolean {
    const { planes } = this;
    for (let plane = 0; plane < planes.count; plane++)
      if (planes.boxDepth(plane, box, wholly) < -IN_PLANE) return false;
    return true;
  }

  trim(box: number[]): void {
    const { planes } = this;
    for (let plane = 0; plane < planes.count; plane++) {
      const depth = Math.max(planes.boxDepth(plane, box), 0);
      for (let axis = 0; axis < 3; axis++) {
        const normal = planes.values[plane * 4 + axis];
        if (normal > LEVEL) box[axis] = Math.max(box[axis], box[axis + 3] - depth / normal);
        if (normal < -LEVEL) box[axis + 3] = Math.min(box[axis + 3], box[axis] - depth / normal);
      }
    }
  }

  some(search: ElementSearch, row: number, drawable: Drawable, visit: (element: Element) => boolean): boolean {
    const box = exactBox(this.graph, row, drawable);
    if (!this.keeps(box)) return false;
    if (this.keeps(box, true)) return search.someUncut(row, drawable, visit);
    return (
      search.someUncut(row, drawable, (element) => this.someLeftOf(element, visit)) ||
      this.caps.of(row, drawable).some((cap) => someOfCap(cap, visit))
    );
  }

  narrow(volume: Planes): void {
    const { count, values } = this.planes;
    for (let at = 0; at < count * 4 && volume.count < MAX_PLANES; at += 4)
      addPlane(volume, values[at], values[at + 1], values[at + 2], values[at + 3] + IN_PLANE);
  }

  sift(list: VisibilityList, { index }: IndexedGraph): void {
    if (list.volume.count < MAX_PLANES) return;
    const [refs, keys] = [list.refs.array, list.keys.array];
    let kept = 0;
    for (let i = 0; i < list.count; i++) {
      const isChunk = this.graph.chunks?.has(refs[i]);
      const entry = isChunk
        ? index.regions.of(refs[i]).entry
        : index.entries.array[this.graph.handles.rowOfLive(refs[i])];
      if (!this.keeps(index.worldBox(entry, this.box))) continue;
      refs[kept] = refs[i];
      keys[kept++] = keys[i];
    }
    list.count = kept;
  }

  capsOn(scene: IndexedGraph, layers: number, mayLeaveSome: boolean): CapList {
    return this.caps.on(scene, layers, mayLeaveSome);
  }

  explain(subject: Subject): Stop | null {
    const { culler, graph, node, row, isProxy, evidence } = subject;
    const { index } = culler.workshop;
    const box = index.worldBox(isProxy ? index.regions.of(node).entry : index.entries.array[row], this.box);
    const distances = this.faces.map((_, plane) => -this.planes.boxDepth(plane, box) || 0);
    const distance = Math.max(...distances);
    if (distance <= IN_PLANE) return null;
    evidence.distance = distance;
    const section = blame(subject, graph.handles.rowOfLive(this.faces[distances.indexOf(distance)].section));
    return { reason: 'cut-away', message: `it is ${rounded(distance)} beyond the section ${section}` };
  }

  private keepsAll(corners: Float64Array, count: number): boolean {
    const { planes } = this;
    for (let plane = 0; plane < planes.count; plane++) {
      for (let at = 0; at < count * 3; at += 3) if (pointDepth(planes, plane, corners, at) < -IN_PLANE) return false;
    }
    return true;
  }

  /** What is left of a triangle is visited as a fan of triangles, each under the number of the whole. */
  private someLeftOf(element: Element, visit: (element: Element) => boolean): boolean {
    const { corners, cornerCount } = element;
    if (this.keepsAll(corners, cornerCount)) return visit(element);
    const whole = Array.from({ length: cornerCount }, (_, corner) => cornerOf(corners, corner));
    const kept = keptOf(whole, this.planes);
    if (cornerCount < 3) {
      corners.set(kept.flat());
      return kept.length > 0 && visit(element);
    }
    for (let i = 2; i < kept.length; i++)
      if (setTriangle(element, kept[0], kept[i - 1], kept[i]) && visit(element)) return true;
    return false;
  }
}

function someOfCap(cap: Cap, visit: (element: Element) => boolean): boolean {
  const { part, primitive, instance, origin, triangles } = cap;
  const element = { part, primitive, instance, index: -1, cap, cornerCount: 3, corners: new Float64Array(9) };
  const cornerAt = (at: number): Vec3 => [triangles[at], triangles[at + 1], triangles[at + 2]];
  for (let at = 0; at < triangles.length; at += 9) {
    if (setTriangle(element, cornerAt(at), cornerAt(at + 3), cornerAt(at + 6), origin) && visit(element)) return true;
  }
  return false;
}

/** Returns false for a triangle of no area, whose plane would be noise. */
function setTriangle({ corners }: Element, a: Vec3, b: Vec3, c: Vec3, origin: Readonly<Vec3> = [0, 0, 0]): boolean {
  const [ab, ac] = [subtract(b, a), subtract(c, a)];
  const area = cross(ab, ac);
  if (dot(area, area) <= FLAT_SINE_SQUARED * dot(ab, ab) * dot(ac, ac)) return false;
  for (const [i, corner] of [a, b, c].entries()) corners.set(addScaled(origin, corner, 1), i * 3);
  return true;
}
