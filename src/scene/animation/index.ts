// Clips that play and blend, skins, morph weights, constraints and lists of shots.

export type { Animation, AnimationOptions, Fade, Playback, PlaybackOptions, RestValue } from './animation.ts';
export type { AnimationStore, ClipChoice, PlayOptions } from './animation-store.ts';
export type { Constraint, ConstraintOptions, ConstraintRule, ConstraintRuleOptions } from './constraint.ts';
export type { Morph, MorphOptions, Skin, SkinOptions } from './deform-values.ts';
export type { Shot, ShotList, ShotListOptions, ShotListStore } from './shot-lists.ts';
export { animationsOf, constraintsOf, morphsOf, shotListsOf, skinsOf } from './stores.ts';
export { getWorldVertices } from './world-vertices.ts';
