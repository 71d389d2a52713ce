import type { Affine } from '../../base/affine.ts';
import { IDENTITY } from '../../base/affine.ts';
import { type Drawable, type Part, unreadyResource } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import type { ElementTree, PosedGeometry } from '../../graph/plugs.ts';
import { CORNERS, elementCount, type Geometry } from '../../graph/resources/geometry.ts';
import { WORLD } from '../../kernels/layout.ts';
import type { Cap, Cuts } from '../cuts.ts';
import { ElementBvh, LEAF_ELEMENTS } from './element-bvh.ts';
import { isWithin, type Probe } from './search.ts';

/** A triangle, segment or point of a node, in world space. One object is reused for all. */
export interface Element {
  part: Part;
  primitive: number;
  index: number;
  /** The row of an instance set or a data layer; null for any other node. */
  instance: number | null;
  /** The cap that the triangle is part of, whose `index` is −1; else null. */
  cap: Cap | null;
  /** 3, 2 or 1. */
  cornerCount: number;
  /** x, y, z of each corner. */
  readonly corners: Float64Array;
}

type Vertices = Geometry | PosedGeometry;

const NO_ORIGIN = [0, 0, 0];

/** Covers the difference in rounding between a corner and the box that holds it. */
const SLACK = 1e-14;

/**
 * Finds the elements of nodes that a probe reaches. Corners are taken to world space, not the probe to
 * local space, so that distances are right under any scale, and a flat node is no special case.
 */
export class ElementSearch {
  private readonly world = Array.from(IDENTITY);
  private readonly box = new Float64Array(6);
  private readonly element = { corners: new Float64Array(9), cap: null } as Element;
  private readonly graph: Graph;
  private readonly probe: Probe;
  private readonly cuts: Cuts | null;

  constructor(graph: Graph, probe: Probe, cuts: Cuts | null = null) {
    this.cuts = cuts;
    this.graph = graph;
    this.probe = probe;
  }

  /** Visits elements of the node's finest level until `visit` returns true, and returns whether it did. */
  some(row: number, drawable: Drawable, visit: (element: Element) => boolean): boolean {
    return this.cuts ? this.cuts.some(this, row, drawable, visit) : this.someUncut(row, drawable, visit);
  }

  someUncut(row: number, drawable: Drawable, visit: (element: Element) => boolean): boolean {
    const { graph, probe, element } = this;
    element.instance = null;
    if (!drawable.bulk) return this.someOfCopy(graph.worlds.values.array, row * WORLD, drawable, visit);
    const reaches = (box: Float64Array): boolean => isWithin(probe, probe.distanceToBox(box));
    return drawable.bulk.some(graph.worlds.affine(row), reaches, (instance, map) => {
      element.instance = instance;
      return this.someOfCopy(map, 0, drawable, visit);
    });
  }

  private someOfCopy(maps: Affine, at: number, { parts, deformer }: Drawable, visit: (element: Element) => boolean) {
    return parts.some((part, primitive) => {
      const geometry = part.geometry.value;
      if (!geometry || unreadyResource(part)) return false;
      const posed = deformer?.posed(geometry);
      const vertices = posed ?? geometry;
      if (posed) this.place(IDENTITY, 0, NO_ORIGIN);
      else this.place(maps, at, geometry.origin);
      this.element.part = part;
      this.element.primitive = primitive;
      this.element.cornerCount = CORNERS[geometry.topology];
      const count = elementCount(geometry);
      if (count > LEAF_ELEMENTS) return this.walk(vertices, posed?.tree() ?? ElementBvh.of(geometry), count, visit);
      for (let index = 0; index < count; index++) if (visit(this.load(vertices, index))) return true;
      return false;
    });
  }

  private walk(vertices: Vertices, bvh: ElementTree, count: number, visit: (element: Element) => boolean): boolean {
    const local = this.element.cornerCount === 3 ? this.probe.seenFrom?.(this.world) : null;
    const distanceTo = (node: number): number =>
      local ? local.distanceToBox(bvh.boxes, node * 6) : this.distanceToNode(bvh, node);
    const stack = [1, 0, count, local ? distanceTo(1) : 0];
    while (stack.length > 0) {
      const distance = stack.pop() as number;
      const to = stack.pop() as number;
      const from = stack.pop() as number;
      const node = stack.pop() as number;
      if (!isWithin(this.probe, distance)) continue;
      if (to - from <= LEAF_ELEMENTS) {
        for (let i = from; i < to; i++) if (visit(this.load(vertices, bvh.order[i]))) return true;
        continue;
      }
      const middle = (from + to) >> 1;
      const first = distanceTo(node * 2);
      const second = distanceTo(node * 2 + 1);
      if (first < second) stack.push(node * 2 + 1, middle, to, second, node * 2, from, middle, first);
      else stack.push(node * 2, from, middle, first, node * 2 + 1, middle, to, second);
    }
    return false;
  }

  /** Sets `world` to map the geometry's stored positions. */
  private place(maps: Affine, from: number, origin: readonly number[]): void {
    const { world } = this;
    for (let i = 0; i < WORLD; i++) world[i] = maps[from + i];
    for (let at = 0; at < WORLD; at += 4) {
      world[at + 3] += world[at] * origin[0] + world[at + 1] * origin[1] + world[at + 2] * origin[2];
    }
  }

  private distanceToNode({ boxes }: ElementTree, node: number): number {
    const { world, box } = this;
    for (let axis = 0; axis < 3; axis++) {
      let centre = world[axis * 4 + 3];
      let half = 0;
      for (let i = 0; i < 3; i++) {
        const min = boxes[node * 6 + i];
        const max = boxes[node * 6 + i + 3];
        centre += (world[axis * 4 + i] * (min + max)) / 2;
        half += (Math.abs(world[axis * 4 + i]) * (max - min)) / 2;
      }
      half += (Math.abs(centre) + half) * SLACK;
      box[axis] = centre - half;
      box[axis + 3] = centre + half;
    }
    return this.probe.distanceToBox(box);
  }

  private load({ positions, indices }: Vertices, index: number): Element {
    const { world, element } = this;
    const { corners, cornerCount } = element;
    for (let corner = 0; corner < cornerCount; corner++) {
      const at = index * cornerCount + corner;
      const vertex = (indices ? indices[at] : at) * 3;
      for (let axis = 0; axis < 3; axis++) {
        corners[corner * 3 + axis] =
          world[axis * 4] * positions[vertex] +
          world[axis * 4 + 1] * positions[vertex + 1] +
          world[axis * 4 + 2] * positions[vertex + 2] +
          world[axis * 4 + 3];
      }
    }
    element.index = index;
    return element;
  }
}
