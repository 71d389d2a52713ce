// The types of what given.js makes.
declare const scene: import('helio-scene').Scene;
declare const car: import('helio-scene').NodeHandle;
declare const view: import('helio-scene').View;
declare const canvas: HTMLCanvasElement;
declare const renderer: import('helio-scene/webgpu').Renderer;
