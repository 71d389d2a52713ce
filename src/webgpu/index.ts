// The renderer.

export type { RenderedImage } from './device/read-image.ts';
export type { RenderStats } from './device/render-stats.ts';
export { decodeHdr, type HdrImage } from './environment/hdr.ts';
export type { RendererOptions, RenderOptions, RenderToImageOptions } from './options.ts';
export type { PixelHit } from './passes/pick-pass.ts';
export { createRenderer, type Renderer } from './renderer.ts';
export type { FrameOptions } from './settings.ts';
export type { Viewport } from './view/targets.ts';
