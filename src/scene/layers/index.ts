// Millions of points, lines, voxels or labels, as the rows of one node.

export type { RowFilter, RowFilterOptions } from '../bulk/filter.ts';
export type { GpuRows, GpuRowsOptions, RowFields } from '../bulk/gpu-rows.ts';
export { queryRows, type RowQuery } from '../bulk/query-rows.ts';
export type { Rows, RowsOptions } from '../bulk/rows.ts';
export type { DataLayer, DataLayerOptions, DataLayerType } from './data-layer.ts';
export { dataLayersOf } from './layer-store.ts';
