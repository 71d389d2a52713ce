// Draws a scene with three.js, and takes a three.js tree into a scene.

export { type Adoption, type FromThreeOptions, fromThree, type KeptObject } from './adopt/from-three.ts';
export type { KeptReason } from './adopt/kept-reason.ts';
export type { Omission } from './omissions.ts';
export type { ToThreeOptions } from './options.ts';
export type { NodeIntersection } from './raycast.ts';
export { type SceneObject, toThree } from './scene-object.ts';
