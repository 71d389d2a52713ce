import { checkObject } from '../../base/arguments.ts';
import { HelioError } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import {
  findNearest,
  findOverlaps,
  type NearestHit,
  type NearestOptions,
  type OverlapOptions,
} from '../../spatial/queries/overlap.ts';
import { castRay, type Ray, type RayHit, type RayOptions } from '../../spatial/queries/ray.ts';
import { triggerVolume } from '../../spatial/queries/trigger-volume.ts';
import { boxVolume, type Frustum, frustumVolume, sphereVolume } from '../../spatial/queries/volumes.ts';
import type { Scene } from '../scene.ts';

/** Some hit, not always the nearest, or null. It stops at the first, which suits a line of sight. */
export function raycastAny(scene: Scene, ray: Ray, options: RayOptions = {}): RayHit | null {
  return castRay(scene.stages, ray, options, 'any')[0] ?? null;
}

/** The nearest hit on each node that the ray meets, nearest first. */
export function raycastAll(scene: Scene, ray: Ray, options: RayOptions = {}): RayHit[] {
  return castRay(scene.stages, ray, options, 'all');
}

/** The mesh nodes in a box, in no set order. */
export function queryBox(
  scene: Scene,
  box: { min: ArrayLike<number>; max: ArrayLike<number> },
  options: OverlapOptions = {},
): Int32Array {
  return findOverlaps(scene.stages, boxVolume(box), options);
}

/** The mesh nodes in a ball, in no set order. */
export function querySphere(
  scene: Scene,
  sphere: { center: ArrayLike<number>; radius: number },
  options: OverlapOptions = {},
): Int32Array {
  return findOverlaps(scene.stages, sphereVolume(sphere), options);
}

/** The mesh nodes in a convex volume, such as `frustumFromPixels` gives, in no set order. */
export function queryFrustum(scene: Scene, frustum: Frustum, options: OverlapOptions = {}): Int32Array {
  return findOverlaps(scene.stages, frustumVolume(frustum), options);
}

/** The mesh node nearest to a point, or null. */
export function queryNearest(scene: Scene, point: ArrayLike<number>, options: NearestOptions = {}): NearestHit | null {
  return findNearest(scene.stages, point, options);
}

/** The mesh nodes in a node's trigger, but for the node itself, in no set order. A disabled trigger holds none. */
export function queryTrigger(scene: Scene, node: NodeHandle, options: OverlapOptions = {}): Int32Array {
  const { graph } = scene.stages;
  const trigger = scene.triggers.get(node);
  const row = graph.handles.rowOfLive(node);
  if (!trigger) throw new HelioError('INVALID_ARGUMENT', `${graph.label(row)} has no trigger`);
  const { layers = trigger.layers } = checkObject('options', options);
  const volume = scene.isEnabled(node) ? triggerVolume(trigger, graph.worlds.affine(row)) : null;
  if (!volume) return new Int32Array(0);
  return findOverlaps(scene.stages, volume, { ...options, layers }).filter((found) => found !== node);
}
