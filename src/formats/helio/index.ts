// Saves a whole scene, and loads it again.

export type { FileBytes } from '../source/bytes.ts';
export type { LoadProgress } from '../source/progress.ts';
export type { FileInput } from '../source/source.ts';
export type { ExternalResource } from './capture.ts';
export { type LoadSceneOptions, loadScene } from './load.ts';
export { type SaveSceneOptions, saveScene } from './save.ts';
