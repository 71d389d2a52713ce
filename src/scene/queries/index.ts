// Finds nodes by rays, volumes and distance.

export type { NearestHit, NearestOptions, OverlapOptions } from '../../spatial/queries/overlap.ts';
export type { Frustum } from '../../spatial/queries/volumes.ts';
export { type Draw, getDraws, type PassName } from '../../view/draws.ts';
export { queryBox, queryFrustum, queryNearest, querySphere, raycastAll, raycastAny } from './queries.ts';
export { frustumFromPixels, getVisibleLights } from './view-queries.ts';
