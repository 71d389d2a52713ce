import { type Affine, columnOf, mapPoint } from '../../base/affine.ts';
import { checkObject } from '../../base/arguments.ts';
import { HelioError } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { IntList } from '../../base/int-list.ts';
import type { BoundsLike, SphereLike } from '../../base/vectors.ts';
import type { Element } from '../../spatial/queries/elements.ts';
import { boxVolume, type Frustum, frustumVolume, sphereVolume } from '../../spatial/queries/volumes.ts';
import { graphOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';
import { bulksOf } from './bulks.ts';
import { makeFilter, type RowFilterOptions, Sieve } from './filter.ts';

/** Which rows to find: those in one volume, in world space, or with none given, all. */
export interface RowQuery {
  /** Finds the rows that touch a box. */
  box?: BoundsLike;
  /** Finds the rows that touch a ball. */
  sphere?: SphereLike;
  /** Finds the rows that touch a convex volume. */
  frustum?: Frustum;
  /** In place of the node's own. Null passes every row. */
  filter?: RowFilterOptions | null;
}

/**
 * The rows of a data layer or an instance set that pass a filter and touch a volume, ascending. A point and a line
 * count as they are, with no width, and a voxel and an instance by their world box.
 */
export function queryRows(scene: Scene, node: NodeHandle, query: RowQuery = {}): Int32Array {
  const graph = graphOf(scene);
  const row = graph.handles.row(node);
  const { box, sphere, frustum, filter } = checkObject('query', query);
  const bulk = bulksOf(graph).byNode.get(node);
  if (!bulk) throw new HelioError('INVALID_ARGUMENT', `${graph.label(row)} is no data layer or instance set`);
  const { rows } = bulk;
  if (rows.gpuRows) throw new HelioError('UNSUPPORTED', `the rows of ${graph.label(row)} are on the GPU alone`);
  const volumes = [box && boxVolume(box), sphere && sphereVolume(sphere), frustum && frustumVolume(frustum)];
  const [volume, second] = volumes.filter((each) => each !== undefined);
  if (second) throw new HelioError('INVALID_ARGUMENT', 'a query takes one of box, sphere and frustum');
  const sieve = filter === undefined ? bulk.sieve : new Sieve(rows, makeFilter(filter));

  const found = new IntList();
  if (!volume) {
    for (let each = 0; each < rows.count; each++) if (sieve.passes(each)) found.push(each);
    return found.array.slice(0, found.length);
  }
  const segment = { corners: new Float64Array(9), cornerCount: 2 } as Element;
  const lineTouches = (map: Affine): boolean => {
    segment.corners.set([...columnOf(map, 3), ...mapPoint(map, [1, 0, 0])]);
    return volume.touchesElement(segment);
  };
  const collect = (each: number, map: Affine): boolean => {
    if (rows.type !== 'lines' || lineTouches(map)) found.push(each);
    return false;
  };
  if (bulk.drawable) bulk.some(graph.worlds.affine(row), volume.touchesBox, collect, sieve);
  return found.array.slice(0, found.length).sort();
}
