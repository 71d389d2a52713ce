export type { ExternalResource } from './capture.ts';
export { type LoadSceneOptions, loadScene } from './load.ts';
export { type SaveSceneOptions, saveScene } from './save.ts';
