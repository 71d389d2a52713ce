export type { NearestHit, NearestOptions, OverlapOptions } from '../../spatial/queries/overlap.ts';
export { queryBox, queryFrustum, queryNearest, querySphere, raycastAll, raycastAny } from './queries.ts';
