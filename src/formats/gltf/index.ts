// Loads glTF files.

export type { FileBytes } from '../source/bytes.ts';
export type { LoadProgress } from '../source/progress.ts';
export type { FileResolver } from '../source/siblings.ts';
export type { FileInput } from '../source/source.ts';
export { type LoadGltfOptions, loadGltf } from './load.ts';
