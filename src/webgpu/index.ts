export type { RenderStats } from './device/gpu-context.ts';
export type { ImageOptions, Renderer, RendererOptions, RenderOptions } from './renderer.ts';
export { createRenderer } from './renderer.ts';
export type { RenderedImage } from './view/readback.ts';
