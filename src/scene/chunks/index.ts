// Chunks: subtrees that a view takes, skips or replaces by a proxy whole.
export type { Chunk, ChunkOptions, ProxyOptions } from '../../graph/components/chunk-store.ts';
export { chunksOf } from './chunks.ts';
