export type { Controls, ControlsOptions } from './controls.ts';
export type { FlyControls, FlyControlsOptions } from './fly.ts';
export { createFlyControls } from './fly.ts';
export type { OrbitControls, OrbitControlsOptions } from './orbit.ts';
export { createOrbitControls } from './orbit.ts';
