import { type Affine, emptyBox, widenByMapped } from '../../base/affine.ts';
import { checkBoolean, checkLayers, checkObject } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { PriorityQueue } from '../../base/priority-queue.ts';
import { type Drawable, type Part, unreadyResource } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import { BOX_LIMIT, COUNT, HIDDEN, KEY_MASK, LEVEL, PAGE_ENTRIES, WORLD } from '../../kernels/layout.ts';
import { type Cuts, cutsOf } from '../cuts.ts';
import type { IndexedGraph } from '../indexed-graph.ts';
import type { Region } from '../region.ts';
import type { LocalRay } from './local-ray.ts';

/** Which nodes a query sees. By default, those that a view with every layer would draw. */
export interface QueryOptions {
  /** Sees the nodes that share one of these layers. Default: all 32. */
  layers?: number;
  /** Sees hidden, disabled and ghosted nodes too, and all that sections cut away. Default: false. */
  hidden?: boolean;
  /** Leaves out the nodes for which it returns false. It must not edit or update the scene. */
  filter?: (node: NodeHandle) => boolean;
}

/** What one query looks for. Boxes are in world space: min x, y, z, max x, y, z. */
export interface Probe {
  /** The least distance at which the box can hold a result; `Infinity` if it holds none. */
  distanceToBox(box: Float64Array): number;
  /** Boxes beyond this distance are left out. The probe may lower it as it finds results. */
  limit: number;
  /** What tests the boxes over triangles in their own space, until the next call; null if only `distanceToBox` can. */
  seenFrom?(worldFromLocal: Affine): LocalRay | null;
}

export function isWithin({ limit }: Probe, distance: number): boolean {
  return distance <= limit && distance !== Infinity;
}

/** The sections that a query respects. */
export const cutsFor = (graph: Graph, { hidden }: QueryOptions): Cuts | null => (hidden ? null : cutsOf(graph));

/** A node's world box in doubles, without the padding that it has in the index. */
export function exactBox(graph: Graph, row: number, { bounds }: Drawable): number[] {
  const box = emptyBox();
  if (bounds) widenByMapped(graph.worlds.values.array, row * WORLD, bounds, box, 0);
  return box;
}

const isDrawn = (part: Part): boolean => part.geometry.value?.bounds != null && !unreadyResource(part);

/** For a node that the index marks as not drawn: whether it would be, were it not hidden. */
function isOnlyHidden({ graph, index }: IndexedGraph, row: number, drawable: Drawable): boolean {
  if ((graph.poses.flags.array[row * 2 + 1] & graph.drawables.stopMask(drawable)) !== HIDDEN) return false;
  return exactBox(graph, row, drawable).every((value, i) => Math.abs(value - index.origin.array[i % 3]) < BOX_LIMIT);
}

/** Visits the nodes whose boxes a probe reaches, nearest box first. */
export function search(
  scene: IndexedGraph,
  probe: Probe,
  options: QueryOptions,
  visit: (node: NodeHandle, row: number, drawable: Drawable) => void,
): void {
  const { graph, index } = scene;
  const { layers = -1, hidden = false, filter } = checkObject('options', options);
  checkLayers('layers', layers);
  checkBoolean('hidden', hidden);
  if (filter !== undefined && typeof filter !== 'function') throw invalid('filter', 'a function', filter);
  scene.flush(false);

  const { pool, regions, tick } = index;
  const { version } = graph;
  const cuts = cutsFor(graph, options);
  const entries = new PriorityQueue<number>();
  const box = new Float64Array(6);
  const openPage = (page: number): void => {
    for (let entry = page * PAGE_ENTRIES, end = entry + pool.header(page, COUNT); entry < end; entry++) {
      if (!hidden && (pool.key(entry) & KEY_MASK) === 0) continue;
      const distance = probe.distanceToBox(index.worldBox(entry, box));
      if (isWithin(probe, distance) && cuts?.keeps(box) !== false) entries.push(entry, distance);
    }
  };
  const openRegion = ({ trees }: Region): void => {
    for (const { root } of trees) if (root !== 0) openPage(root);
  };
  const openNode = (entry: number): void => {
    const node = pool.ref(entry);
    const row = graph.handles.rowOfLive(node);
    if (!hidden && graph.plugs.display?.isShown(row) === false) return;
    const drawable = graph.meshRenderers.drawableAt(row) as Drawable;
    if ((drawable.renderer.layers & layers) === 0 || !drawable.parts.some(isDrawn)) return;
    if ((pool.key(entry) & KEY_MASK) === 0 && !isOnlyHidden(scene, row, drawable)) return;
    const passes = filter === undefined || filter(node);
    if (graph.version !== version || graph.worlds.writes > 0 || index.tick !== tick) {
      throw new HelioError('INVALID_ARGUMENT', 'a filter must not edit or update the scene; collect the nodes first');
    }
    if (passes) visit(node, row, drawable);
  };

  for (openRegion(regions.outermost); isWithin(probe, entries.leastPriority); ) {
    const entry = entries.pop();
    if (pool.header(entry >> 4, LEVEL) > 0) openPage(pool.ref(entry));
    else if (pool.treeOf(entry >> 4)?.kind === 'chunks') openRegion(regions.of(pool.ref(entry)));
    else openNode(entry);
  }
}
