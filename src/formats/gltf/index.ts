export { type LoadGltfOptions, loadGltf } from './load.ts';
