export type { Animation, AnimationOptions, Fade, Playback, PlaybackOptions } from './animation.ts';
export type { AnimationStore, ClipChoice, PlayOptions } from './animation-store.ts';
export type { Morph, MorphOptions, Skin, SkinOptions } from './deform-stores.ts';
export { animationsOf, morphsOf, skinsOf } from './stores.ts';
export { getWorldVertices } from './world-vertices.ts';
