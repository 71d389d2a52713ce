import type { BoundsLike, SphereLike } from '../../base/vectors.ts';
import {
  findNearest,
  findOverlaps,
  type NearestHit,
  type NearestOptions,
  type OverlapOptions,
} from '../../spatial/queries/overlap.ts';
import { castRay, type Ray, type RayHit, type RayOptions } from '../../spatial/queries/ray.ts';
import { boxVolume, type Frustum, frustumVolume, sphereVolume } from '../../spatial/queries/volumes.ts';
import { stagesOf } from '../graph-of.ts';
import type { Scene } from '../scene.ts';

/** Some hit, not always the nearest, or null. It stops at the first, which suits a line of sight. */
export function raycastAny(scene: Scene, ray: Ray, options: RayOptions = {}): RayHit | null {
  return castRay(stagesOf(scene), ray, options, 'any')[0] ?? null;
}

/** The nearest hit on each node that the ray meets, nearest first. */
export function raycastAll(scene: Scene, ray: Ray, options: RayOptions = {}): RayHit[] {
  return castRay(stagesOf(scene), ray, options, 'all');
}

/** The mesh nodes in a box, in no set order. */
export function queryBox(scene: Scene, box: BoundsLike, options: OverlapOptions = {}): Int32Array {
  return findOverlaps(stagesOf(scene), boxVolume(box), options);
}

/** The mesh nodes in a ball, in no set order. */
export function querySphere(scene: Scene, sphere: SphereLike, options: OverlapOptions = {}): Int32Array {
  return findOverlaps(stagesOf(scene), sphereVolume(sphere), options);
}

/** The mesh nodes in a convex volume, such as `frustumFromPixels` gives, in no set order. */
export function queryFrustum(scene: Scene, frustum: Frustum, options: OverlapOptions = {}): Int32Array {
  return findOverlaps(stagesOf(scene), frustumVolume(frustum), options);
}

/** The mesh node nearest to a point, or null. */
export function queryNearest(scene: Scene, point: ArrayLike<number>, options: NearestOptions = {}): NearestHit | null {
  return findNearest(stagesOf(scene), point, options);
}
