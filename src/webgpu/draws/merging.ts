// When geometries share a draw. vertex.wgsl describes the two kinds.
import type { GpuGeometry } from '../geometry/gpu-geometries.ts';

/** In place of a part, for a draw that has many. */
export const MERGED = -1;

/** 16 triangles, 24 lines or 48 points. A box wastes a quarter of one; smaller ones would lengthen the list. */
export const CLUSTER_CORNERS = 48;

/** Of the list, for each cluster. */
export const CLUSTER_WORDS = 2;

/**
 * A merged draw shades a vertex anew for each triangle that has it, so a geometry whose instances add up to more
 * than this, 4,096 triangles, gets a draw of its own. It is also as many as an entry of the list can number.
 */
export const MAX_MERGED_CLUSTERS = 256;

export const clustersOf = ({ cornerCount }: GpuGeometry): number => Math.ceil(cornerCount / CLUSTER_CORNERS);
