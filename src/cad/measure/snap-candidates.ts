// The vertices and edges that show near a pixel, whether or not something stands in front of them.
import type { NodeHandle } from '../../base/handles.ts';
import { addScaled, cross, dot, subtract, type Vec3 } from '../../base/vectors.ts';
import type { Drawable } from '../../graph/drawable.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import { MIRRORED } from '../../kernels/layout.ts';
import { type Blade, bladesThrough, clipByAll, clipSegment, seamOf } from '../../scene/parts/cuts.ts';
import { sightOf } from '../../scene/parts/drawn.ts';
import type { Polygon } from '../../scene/parts/polygons.ts';
import { areaVector, share } from '../../scene/parts/polygons.ts';
import { featuresOf } from '../../spatial/feature-edges.ts';
import type { IndexedGraph } from '../../spatial/indexed-graph.ts';
import { admitsBox, Planes } from '../../spatial/planes.ts';
import { cornerOf } from '../../spatial/queries/closest-point.ts';
import { type Element, ElementSearch } from '../../spatial/queries/elements.ts';
import { exactBox, type Probe, type QueryOptions, search } from '../../spatial/queries/search.ts';
import type { View } from '../../view/view.ts';
import { frustumOfRect, type Viewpoint } from '../../view/viewpoint.ts';
import type { Snap } from './snap.ts';

interface Aim {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
}

interface Candidate extends Snap {
  /** From the aim, in pixels. */
  readonly miss: number;
  readonly depth: number;
}

// From afar, a few pixels cover thousands of parts, and a pointer means none of their corners. These bound the work:
// the parts that rays around the aim hit, and the nearest few more, which catches those too thin for a ray.
const RAYS_AROUND = 8;
const MORE_PARTS = 16;
const MOST_ELEMENTS_OF_PART = 8192;
/** Of two candidates whose misses differ by less than this many pixels, the one in front comes first. */
const SAME_MISS = 1e-3;

/** Corners, then points of edges, then other vertices; in each list, the nearest to the aim first. */
export function findCandidates(scene: IndexedGraph, view: View, aim: Aim, query: QueryOptions): Candidate[][] {
  const { graph } = scene;
  const eye = view.viewpoint();
  const { x, y, radius } = aim;
  const window = frustumOfRect(eye, new Planes(), x - radius, y - radius, x + radius, y + radius);
  const probe: Probe = {
    limit: Infinity,
    distanceToBox: (box) => (admitsBox(window, box) ? nearestDepth(eye, box) : Infinity),
  };

  const nodes = new Set<NodeHandle>();
  for (let i = 0; i <= RAYS_AROUND; i++) {
    const [turn, reach] = [(i / RAYS_AROUND) * 2 * Math.PI, i === 0 ? 0 : radius];
    const hit = view.pick(x + reach * Math.cos(turn), y + reach * Math.sin(turn), query);
    if (hit) nodes.add(hit.node);
  }
  const most = nodes.size + MORE_PARTS;
  search(scene, probe, query, (node, _, { renderer }) => {
    if (renderer.pickable && nodes.add(node).size >= most) probe.limit = -Infinity;
  });
  probe.limit = Infinity;

  const { cuts } = sightOf(graph, query.hidden ?? false);
  const gatherer = new Gatherer(eye, aim);
  const elements = new ElementSearch(graph, probe);
  for (const node of nodes) {
    const row = graph.handles.rowOfLive(node);
    const drawable = graph.meshRenderers.drawableAt(row) as Drawable;
    const blades = bladesThrough(cuts, exactBox(graph, row, drawable));
    if (!blades) continue;
    const front = graph.poses.flags.array[row * 2 + 1] & MIRRORED ? -1 : 1;
    let count = 0;
    elements.some(row, drawable, (element) => {
      gatherer.add(node, element, blades, front);
      return ++count >= MOST_ELEMENTS_OF_PART;
    });
  }
  return gatherer.ranks.map((rank) =>
    [...rank.values()].sort((a, b) => (Math.abs(a.miss - b.miss) < SAME_MISS ? a.depth - b.depth : a.miss - b.miss)),
  );
}

function nearestDepth({ position, back }: Viewpoint, box: Float64Array): number {
  let depth = 0;
  for (let axis = 0; axis < 3; axis++) depth -= (box[back[axis] > 0 ? axis + 3 : axis] - position[axis]) * back[axis];
  return depth;
}

const [CORNER, EDGE, VERTEX] = [0, 1, 2];

class Gatherer {
  /** By place, as several triangles meet in each. */
  readonly ranks = [CORNER, EDGE, VERTEX].map(() => new Map<string, Candidate>());
  private readonly eye: Viewpoint;
  private readonly aim: Aim;
  private readonly ray: { origin: Vec3; direction: Vec3 };

  constructor(eye: Viewpoint, aim: Aim) {
    this.eye = eye;
    this.aim = aim;
    this.ray = eye.rayThrough(aim.x, aim.y);
  }

  add(node: NodeHandle, { corners, cornerCount, part, index }: Element, blades: readonly Blade[], front: number): void {
    const polygon = Array.from({ length: cornerCount }, (_, corner) => cornerOf(corners, corner));
    if (cornerCount < 3) {
      this.addEdge(node, [polygon[0], polygon[cornerCount - 1]], blades);
      return;
    }
    // A cut shows the edges of faces that look away, too.
    if (blades.length === 0 && !part.material?.value?.doubleSided && this.facing(polygon) * front < 0) return;
    const sides = featuresOf(part.geometry.value as Geometry).sides[index];
    polygon.forEach((corner, i) => {
      if (sides & (1 << i)) this.addEdge(node, [corner, polygon[(i + 1) % 3]], blades);
      if (clipByAll([corner], blades).length > 0) this.offer(VERTEX, node, corner, null);
    });
    for (const blade of blades) {
      const seam = seamOf(polygon, blades, blade);
      if (seam) this.offer(EDGE, node, this.nearestOn(seam), seam);
    }
  }

  private facing(triangle: Polygon): number {
    const { orthographic, back, position } = this.eye;
    return dot(areaVector(triangle), orthographic ? back : subtract(position, triangle[0]));
  }

  private addEdge(node: NodeHandle, whole: Polygon, blades: readonly Blade[]): void {
    const edge = blades.reduce<Polygon | null>((left, blade) => left && clipSegment(left, blade), whole);
    if (!edge) return;
    for (const end of edge) this.offer(CORNER, node, end, null);
    if (edge[0] !== edge[1]) this.offer(EDGE, node, this.nearestOn(edge), edge);
  }

  private nearestOn([from, to]: Polygon): Vec3 {
    const { origin, direction } = this.ray;
    const along = subtract(to, from);
    const normal = cross(along, direction);
    return addScaled(from, along, share(dot(cross(subtract(origin, from), direction), normal), dot(normal, normal)));
  }

  private offer(rank: number, node: NodeHandle, point: Vec3, edge: Polygon | null): void {
    const { eye, aim } = this;
    const pixel = eye.pixelOf(point);
    if (!pixel || pixel.depth < eye.near || pixel.depth > eye.far) return;
    const miss = Math.hypot(pixel.x - aim.x, pixel.y - aim.y);
    const place = miss <= aim.radius && point.join();
    if (!place || this.ranks[rank].has(place)) return;
    const kind = rank === EDGE ? 'edge' : 'vertex';
    this.ranks[rank].set(place, { kind, node, point, edge: edge && [edge[0], edge[1]], miss, depth: pixel.depth });
  }
}
