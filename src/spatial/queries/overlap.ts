import { checkBoolean, checkChoice, checkObject, checkVec3 } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { Vec3 } from '../../base/vectors.ts';
import type { Drawable } from '../../graph/drawable.ts';
import type { IndexedGraph } from '../indexed-graph.ts';
import { closestInBox, closestOnElement, cornerOf, distanceBetween } from './closest-point.ts';
import { type Element, ElementSearch } from './elements.ts';
import { cutsFor, exactBox, type Probe, type QueryOptions, search } from './search.ts';
import type { Volume } from './volumes.ts';

interface ShapeOptions extends QueryOptions {
  /** What stands for a node: its triangles, lines and points (default), or its world box, which is quicker and solid. */
  by?: 'geometry' | 'bounds';
}

/** For the queries that find the nodes in a volume. */
export interface OverlapOptions extends ShapeOptions {
  /** Finds only the nodes that are wholly inside. Default: those that touch. */
  inside?: boolean;
}

/** For `queryNearest`. */
export interface NearestOptions extends ShapeOptions {
  /** Nodes that are further are not found. Default: `Infinity`. */
  maxDistance?: number;
}

/** What `queryNearest` found. */
export interface NearestHit {
  /** The nearest mesh node. */
  node: NodeHandle;
  /** From the point, in world units. */
  distance: number;
  /** The node's nearest point. */
  point: Vec3;
}

function byBounds(options: ShapeOptions): boolean {
  return checkChoice('by', checkObject('options', options).by ?? 'geometry', ['geometry', 'bounds']) === 'bounds';
}

export function findOverlaps(scene: IndexedGraph, volume: Volume, options: OverlapOptions): Int32Array {
  const boundsOnly = byBounds(options);
  const inside = checkBoolean('inside', options.inside ?? false);
  const reaching: Probe = { limit: 0, distanceToBox: (box) => (volume.touchesBox(box) ? 0 : Infinity) };
  const leaving: Probe = { limit: 0, distanceToBox: (box) => (volume.holdsBox(box) ? Infinity : 0) };
  const cuts = cutsFor(scene.graph, options);
  const elements = new ElementSearch(scene.graph, inside ? leaving : reaching, cuts);
  const sticksOut = ({ corners, cornerCount }: Element): boolean => {
    for (let corner = 0; corner < cornerCount; corner++) if (!volume.holdsPoint(cornerOf(corners, corner))) return true;
    return false;
  };
  const matches = (row: number, drawable: Drawable): boolean => {
    const box = exactBox(scene.graph, row, drawable);
    if (cuts && !cuts.keeps(box, true)) {
      if (!cuts.keeps(box)) return false;
      // The box may reach into what is kept though nothing in it does.
      if (!boundsOnly && !new ElementSearch(scene.graph, reaching, cuts).some(row, drawable, () => true)) return false;
      cuts.trim(box);
    }
    if (volume.holdsBox(box)) return true;
    if (boundsOnly) return !inside && volume.touchesBox(box);
    return inside ? !elements.some(row, drawable, sticksOut) : elements.some(row, drawable, volume.touchesElement);
  };

  const nodes: NodeHandle[] = [];
  search(scene, reaching, options, (node, row, drawable) => {
    if (matches(row, drawable)) nodes.push(node);
  });
  return Int32Array.from(nodes);
}

export function findNearest(scene: IndexedGraph, from: ArrayLike<number>, options: NearestOptions): NearestHit | null {
  const target = checkVec3('point', from);
  const boundsOnly = byBounds(options);
  const { maxDistance = Infinity } = options;
  if (typeof maxDistance !== 'number' || !(maxDistance >= 0)) throw invalid('maxDistance', '0 or more', maxDistance);
  const probe: Probe = {
    limit: maxDistance,
    distanceToBox: (box) => distanceBetween(closestInBox(target, box), target),
  };
  const cuts = cutsFor(scene.graph, options);
  const elements = new ElementSearch(scene.graph, probe, cuts);
  let nearest: NearestHit | null = null;

  search(scene, probe, options, (node, row, drawable) => {
    const offer = (point: Vec3): boolean => {
      const distance = distanceBetween(point, target);
      if (distance <= probe.limit && distance !== nearest?.distance) {
        nearest = { node, distance, point };
        probe.limit = distance;
      }
      return distance === 0;
    };
    if (boundsOnly) {
      const box = exactBox(scene.graph, row, drawable);
      if (cuts?.keeps(box) === false) return;
      cuts?.trim(box);
      offer(closestInBox(target, box));
    } else {
      elements.some(row, drawable, ({ corners, cornerCount }) => offer(closestOnElement(target, corners, cornerCount)));
    }
  });
  return nearest;
}
