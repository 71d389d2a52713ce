// Streams 3D Tiles, or cells of your own, within budgets of memory and time.

export type { FileBytes } from '../formats/source/bytes.ts';
export type { FileResolver } from '../formats/source/siblings.ts';
export type { Cell, CellContent } from './cells.ts';
export type { CellInstances } from './content/content.ts';
export { type GridOptions, gridCells } from './grid.ts';
export type { StreamerOptions, StreamFailure, StreamLayerOptions, TilesetOptions } from './options.ts';
export type { StreamExplanation } from './schedule/explain.ts';
export { createStreamer, type Streamer, type StreamLayer, type StreamStats } from './streamer.ts';
