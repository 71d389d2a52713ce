export type { Controls, ControlsOptions } from './controls.ts';
export { pixelFromEvent } from './event-pixel.ts';
export { type FitViewOptions, fitView } from './fit-view.ts';
export type { FlyControls, FlyControlsOptions } from './fly.ts';
export { createFlyControls } from './fly.ts';
export type { OrbitControls, OrbitControlsOptions } from './orbit.ts';
export { createOrbitControls } from './orbit.ts';
