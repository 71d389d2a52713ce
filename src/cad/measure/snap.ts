import { checkArray, checkChoice, checkNumber, checkObject } from '../../base/arguments.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { dot, subtract, type Vec3 } from '../../base/vectors.ts';
import { sceneOfView } from '../../scene/parts/scene-of-view.ts';
import type { IndexedGraph } from '../../spatial/indexed-graph.ts';
import { castRay } from '../../spatial/queries/ray.ts';
import type { QueryOptions } from '../../spatial/queries/search.ts';
import type { View } from '../../view/view.ts';
import { findCandidates } from './snap-candidates.ts';

/** What a pointer can snap to. */
export type SnapKind = 'vertex' | 'edge' | 'face';

/** For `snap`. */
export interface SnapOptions extends QueryOptions {
  /** How far a vertex or an edge may be from the pixel, in pixels. Default: 10. */
  pixelTolerance?: number;
  /** The kinds to snap to. Default: all three. */
  to?: readonly SnapKind[];
}

/** The place that a pointer means. */
export interface Snap {
  /** What it lies on. */
  kind: SnapKind;
  /** The part. */
  node: NodeHandle;
  /** In world space, from the part's own vertices. */
  point: Vec3;
  /** Both ends of the edge, for that kind. */
  edge: [Vec3, Vec3] | null;
}

const KINDS: readonly SnapKind[] = ['vertex', 'edge', 'face'];

/** Each costs a ray. Past this many hidden candidates of one rank, the rest of that rank are taken to be hidden too. */
const MOST_TRIES = 96;
/** What lies less than this many pixels' width in front of a point is the point's own face, seen at a slant. */
const OWN_FACE = 0.05;

/**
 * The place in sight that a pointer at a pixel means: a corner, else a point of a crease, a border or a cut, else a
 * vertex of a smooth surface, else the surface itself. Null over the background.
 */
export function snap(view: View, x: number, y: number, options: SnapOptions = {}): Snap | null {
  const scene = sceneOfView(view);
  const {
    pixelTolerance = 10,
    to = KINDS,
    layers = view.getOptions().layers,
    hidden,
    filter,
  } = checkObject('options', options);
  const kinds = checkArray('to', to).map((kind, i) => checkChoice(`to[${i}]`, kind, KINDS));
  const query = { layers, hidden, filter };
  const aim = {
    x: checkNumber('x', x),
    y: checkNumber('y', y),
    radius: checkNumber('pixelTolerance', pixelTolerance, 0),
  };

  for (const rank of pixelTolerance > 0 ? findCandidates(scene, view, aim, query) : []) {
    const wanted = rank.filter(({ kind }) => kinds.includes(kind)).slice(0, MOST_TRIES);
    const found = wanted.find(({ point }) => isInSight(scene, view, point, query));
    if (found) return { kind: found.kind, node: found.node, point: found.point, edge: found.edge };
  }
  const hit = kinds.includes('face') ? view.pick(x, y, query) : null;
  return hit && { kind: 'face', node: hit.node, point: hit.point, edge: null };
}

function isInSight(scene: IndexedGraph, view: View, point: Vec3, query: QueryOptions): boolean {
  const { x, y } = view.pixelFromPoint(point) as { x: number; y: number };
  const ray = view.rayFromPixel(x, y);
  const distance = dot(subtract(point, ray.origin), ray.direction);
  const far = distance - OWN_FACE * (ray.pixelSize.base + ray.pixelSize.slope * distance);
  return far <= ray.near || castRay(scene, { ...ray, far }, query, 'any').length === 0;
}
