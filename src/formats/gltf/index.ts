export type { LoadProgress } from '../source/progress.ts';
export { type LoadGltfOptions, loadGltf } from './load.ts';
