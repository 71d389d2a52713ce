// Moves a view's camera by pointer and keys, and fits it to a model.

export type { Subtrees } from '../scene/parts/subtrees.ts';
export type { Controls, ControlsOptions } from './controls.ts';
export { pixelFromEvent } from './event-pixel.ts';
export { type FitViewOptions, fitView } from './fit-view.ts';
export type { FlyControls, FlyControlsOptions } from './fly.ts';
export { createFlyControls } from './fly.ts';
export type { OrbitControls, OrbitControlsOptions } from './orbit.ts';
export { createOrbitControls } from './orbit.ts';
