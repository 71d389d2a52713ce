import { checkChoice, checkInteger, checkObject } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import { TextureUsage } from '../device/flags.ts';
import { DEPTH_FORMAT } from '../device/formats.ts';

/** A rectangle of whole pixels, from the top left corner. */
export interface Viewport {
  /** Of its left edge. */
  x: number;
  /** Of its top edge. */
  y: number;
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
}

/** A canvas or a texture, as a frame sees it. */
export interface Surface {
  readonly width: number;
  readonly height: number;
  /** The format to draw with, and the texture's own. */
  readonly format: GPUTextureFormat;
  readonly stored: GPUTextureFormat;
  /** Asking a canvas for it clears the canvas, so only a frame that is drawn does. */
  readonly texture: () => GPUTexture;
}

/** Where a frame goes. Its size is the picture's: the viewport's, if there is one. */
export interface Destination extends Surface {
  readonly layer: number;
  readonly viewport: Readonly<Viewport> | null;
  /** A caller's texture for the frame's depth. */
  readonly depth: GPUTexture | null;
}

/** The formats with colour and alpha that every device can blend into and multisample. */
const FORMATS: readonly GPUTextureFormat[] = [
  'rgba8unorm',
  'rgba8unorm-srgb',
  'bgra8unorm',
  'bgra8unorm-srgb',
  'rgb10a2unorm',
  'rgba16float',
];

/** Checks a caller's texture, and the format to draw into it with. */
export function surfaceOf(texture: GPUTexture, format: GPUTextureFormat | undefined): Surface {
  checkAttachment('target', texture, FORMATS);
  const { width, height, format: stored } = texture;
  const family = stored.replace('-srgb', '');
  const twins = FORMATS.filter((each) => each.startsWith(family));
  return { width, height, format: checkChoice('format', format ?? stored, twins), stored, texture: () => texture };
}

/** Null if the picture has no area. */
export function destinationOf(device: GPUDevice, surface: Surface, viewport?: Viewport, depth?: GPUTexture) {
  const part = viewport === undefined ? null : checkViewport(viewport);
  if (depth !== undefined) checkAttachment('depthTarget', depth, [DEPTH_FORMAT]);
  const { width, height } = part ?? surface;
  if (width * height * surface.width * surface.height === 0) return null;
  checkSize(device, surface.width, surface.height);
  checkSize(device, width, height);
  if (depth && (depth.width !== surface.width || depth.height !== surface.height)) {
    throw invalid("depthTarget's size", `${surface.width} × ${surface.height}`, [depth.width, depth.height]);
  }
  const destination: Destination = { ...surface, width, height, layer: 0, viewport: part, depth: depth ?? null };
  return destination;
}

function checkViewport(viewport: Viewport): Viewport {
  const side = (name: keyof Viewport) => checkInteger(`viewport.${name}`, checkObject('viewport', viewport)[name], 0);
  return { x: side('x'), y: side('y'), width: side('width'), height: side('height') };
}

function checkAttachment(name: string, texture: GPUTexture, formats: readonly GPUTextureFormat[]): void {
  if (typeof texture?.createView !== 'function') throw invalid(name, 'a GPUTexture', texture);
  if (!(texture.usage & TextureUsage.RENDER_ATTACHMENT)) {
    throw new HelioError('INVALID_ARGUMENT', `${name} must have the usage RENDER_ATTACHMENT`);
  }
  checkChoice(`${name}.dimension`, texture.dimension, ['2d']);
  if (texture.sampleCount !== 1) throw invalid(`${name}.sampleCount`, '1; the renderer resolves', texture.sampleCount);
  checkChoice(`${name}.format`, texture.format, formats);
}

export function checkSize(device: GPUDevice, width: number, height: number): void {
  const limit = device.limits.maxTextureDimension2D;
  if (Math.max(checkInteger('width', width, 1), checkInteger('height', height, 1)) > limit) {
    throw new HelioError('LIMIT_EXCEEDED', `a picture is up to ${limit} pixels on a side, not ${width} × ${height}`);
  }
}
