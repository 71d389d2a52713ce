// The meshes that measuring sees, and their triangles in world space.
import { type Affine, emptyBox, IDENTITY, mapPoint, widenByMapped } from '../../base/affine.ts';
import { checkBoolean, checkObject } from '../../base/arguments.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { Bounds } from '../../base/vectors.ts';
import { type Drawable, unreadyResource } from '../../graph/drawable.ts';
import type { ElementTree } from '../../graph/plugs.ts';
import { CORNERS, elementCount } from '../../graph/resources/geometry.ts';
import { HIDDEN, WORLD } from '../../kernels/layout.ts';
import type { IndexedGraph } from '../../spatial/indexed-graph.ts';
import { ElementBvh } from '../../spatial/queries/element-bvh.ts';
import { type Blade, bladesThrough } from './cuts.ts';
import { type Sight, sightOf } from './drawn.ts';
import type { Polygon } from './polygons.ts';
import { forEachRow, type Subtrees, topsOf } from './subtrees.ts';

/** What a measure counts. By default, what is drawn. */
export interface MeasureOptions {
  /** Measures hidden parts too, and what sections cut away. Default: false. */
  hidden?: boolean;
}

/** One node's mesh, or one row of its instance set. */
export interface Copy {
  readonly node: NodeHandle;
  readonly instance: number | null;
  readonly drawable: Drawable;
  readonly worldFromLocal: Affine;
  /** In local space. */
  readonly bounds: Bounds;
  /** In world space: min x, y, z and max x, y, z. */
  readonly box: number[];
  readonly blades: readonly Blade[];
}

/** The triangles, segments or points of one primitive. */
export interface Shape {
  readonly primitive: number;
  readonly positions: ArrayLike<number>;
  readonly indices: ArrayLike<number> | null;
  readonly corners: number;
  readonly count: number;
  /** From `positions`, and the boxes of `tree`. */
  readonly map: Affine;
  tree(): ElementTree;
}

/** Brings the scene up to date. That may sort the rows, so it comes before any is looked up. */
export function startMeasuring(scene: IndexedGraph, options: MeasureOptions): Sight {
  const hidden = checkBoolean('hidden', checkObject('options', options).hidden ?? false);
  scene.flush(false);
  return sightOf(scene.graph, hidden);
}

/** Visits what is drawn of some subtrees, or for null, of the scene. */
export function forEachCopy(
  scene: IndexedGraph,
  nodes: Subtrees | null,
  options: MeasureOptions,
  visit: (copy: Copy) => void,
): void {
  const sight = startMeasuring(scene, options);
  forEachRow(scene.graph, topsOf(scene.graph, nodes), (row) => visitCopies(sight, row, visit));
}

/** Visits what is drawn of one row. */
export function visitCopies({ graph, cuts, shows }: Sight, row: number, visit: (copy: Copy) => void): void {
  const drawable = graph.meshRenderers.drawableAt(row);
  if (!drawable?.bounds || !shows(row)) return;
  if (graph.poses.flags.array[row * 2 + 1] & graph.drawables.stopMask(drawable) & ~HIDDEN) return;
  const node = graph.handles.handleOfRow.array[row];
  const offer = (instance: number | null, worldFromLocal: Affine, bounds: Bounds): boolean => {
    const box = emptyBox();
    widenByMapped(worldFromLocal, 0, bounds, box, 0);
    const blades = bladesThrough(cuts, box);
    if (blades) visit({ node, instance, drawable, worldFromLocal, bounds, box, blades });
    return false;
  };
  const worlds = graph.worlds.values.array;
  const world: number[] = [];
  for (let i = 0; i < WORLD; i++) world.push(worlds[row * WORLD + i]);
  const offerRow = (instance: number, map: Affine) => offer(instance, Array.from(map), drawable.restBounds as Bounds);
  if (drawable.bulk) drawable.bulk.some(world, () => true, offerRow);
  else offer(null, world, drawable.bounds);
}

/** A drawable's primitives that are ready, under a map. Those that are skinned or morphed are in world space already. */
export function shapesOf({ parts, deformer }: Drawable, fromLocal: Affine): Shape[] {
  return parts.flatMap((part, primitive): Shape | [] => {
    const geometry = part.geometry.value;
    if (!geometry || unreadyResource(part)) return [];
    const posed = deformer?.posed(geometry);
    const map = Array.from(posed ? IDENTITY : fromLocal);
    if (!posed) [map[3], map[7], map[11]] = mapPoint(fromLocal, geometry.origin);
    const { positions, indices } = posed ?? geometry;
    const tree = (): ElementTree => posed?.tree() ?? ElementBvh.of(geometry);
    const [corners, count] = [CORNERS[geometry.topology], elementCount(geometry)];
    return { primitive, positions, indices, corners, count, map, tree };
  });
}

/** Writes x, y, z of each of an element's corners, from `at` on. */
export function loadCorners({ positions, indices, corners, map }: Shape, element: number, out: number[], at = 0): void {
  for (let corner = 0; corner < corners; corner++) {
    const from = (indices ? indices[element * corners + corner] : element * corners + corner) * 3;
    const x = positions[from];
    const y = positions[from + 1];
    const z = positions[from + 2];
    for (let axis = 0; axis < 3; axis++) {
      out[at + corner * 3 + axis] =
        map[axis * 4] * x + map[axis * 4 + 1] * y + map[axis * 4 + 2] * z + map[axis * 4 + 3];
    }
  }
}

export function polygonFrom(corners: readonly number[]): Polygon {
  const polygon: Polygon = [];
  for (let at = 0; at < corners.length; at += 3) polygon.push([corners[at], corners[at + 1], corners[at + 2]]);
  return polygon;
}

export function polygonOf(shape: Shape, element: number): Polygon {
  const corners: number[] = [];
  loadCorners(shape, element, corners);
  return polygonFrom(corners);
}

/** `corners` is reused. Meshes have millions of triangles, so the common case of each loop works on these numbers alone. */
export function forEachTriangle(
  shapes: readonly Shape[],
  visit: (corners: readonly number[], shape: Shape, index: number) => void,
): void {
  const corners: number[] = [];
  for (const shape of shapes) {
    for (let i = 0; shape.corners === 3 && i < shape.count; i++) {
      loadCorners(shape, i, corners);
      visit(corners, shape, i);
    }
  }
}
