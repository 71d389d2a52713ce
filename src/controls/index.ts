export type { Controls, ControlsOptions } from './controls.ts';
export { pixelFromEvent } from './event-pixel.ts';
export { type FitOptions, fitView } from './fit-view.ts';
export type { FlyControls, FlyOptions } from './fly.ts';
export { createFlyControls } from './fly.ts';
export type { OrbitControls, OrbitOptions } from './orbit.ts';
export { createOrbitControls } from './orbit.ts';
