import { checkBoolean, checkChoice, checkFunction } from '../base/arguments.ts';
import { type HelioError, invalid } from '../base/errors.ts';
import type { ImageShape } from './device/read-image.ts';
import { DEFAULT_SETTINGS, type FrameOptions, type FrameSettings, overridden } from './settings.ts';
import { checkSize, type Viewport } from './view/targets.ts';

/** For `createRenderer`. */
export interface RendererOptions extends FrameOptions {
  /** Where `render` draws unless it is given a target. */
  canvas?: HTMLCanvasElement | OffscreenCanvas;
  /**
   * Makes the canvas's pixels follow its size on the page, at this many to a CSS pixel; `'device'` follows
   * `devicePixelRatio`. Default: none, and the canvas is drawn at the `width` and `height` that you set.
   */
  pixelRatio?: number | 'device';
  /** A device of your own, which `dispose` leaves alive. It needs no feature and no raised limit. */
  device?: GPUDevice;
  /** Four samples a pixel. Default: true. */
  antialias?: boolean;
  /**
   * Told once of each texture or shader that `render` has to do without, and of a lost device that cannot be replaced.
   * Default: `console.error`.
   */
  onError?: (error: HelioError) => void;
  /** Called with the device that replaces a lost one. Textures of your own have to be made again on it. */
  onDeviceRestored?: (device: GPUDevice) => void;
}

/** Where one frame goes, and how it is drawn. */
export interface RenderOptions extends FrameOptions {
  /** A texture to draw into, in place of the canvas. An `-srgb` format encodes the colours; others hold them linear. */
  target?: GPUTexture;
  /** One of the target's `viewFormats` to draw through. Default: its own format. */
  format?: GPUTextureFormat;
  /** A `depth32float` texture, of the canvas's or target's size, that receives the depth: 1 is near, 0 is far. */
  depthTarget?: GPUTexture;
  /** The part of the canvas or target to draw over. Default: all of it, which replaces what was there. */
  viewport?: Viewport;
  /**
   * Whether the frame goes without a pipeline that is still to be compiled, rather than have the GPU wait for it.
   * Default: true for a canvas, from a view's second frame on.
   */
  compileInBackground?: boolean;
}

/** For `renderer.renderToImage`. */
export interface RenderToImageOptions extends FrameOptions {
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
  /** How the pixels are encoded. Default: `'srgb'`, as image files and screens expect. */
  colorSpace?: 'srgb' | 'linear';
}

export interface CheckedOptions
  extends Pick<RendererOptions, 'canvas' | 'pixelRatio' | 'device'>,
    Required<Pick<RendererOptions, 'antialias' | 'onError' | 'onDeviceRestored'>> {
  readonly settings: FrameSettings;
}

export function checkRendererOptions(options: RendererOptions): CheckedOptions {
  const settings = overridden(DEFAULT_SETTINGS, options);
  const {
    canvas,
    pixelRatio,
    device,
    antialias = true,
    onError = console.error,
    onDeviceRestored = () => {},
  } = options;
  return {
    canvas,
    pixelRatio,
    device: device === undefined ? device : checkDevice(device),
    antialias: checkBoolean('antialias', antialias),
    onError: checkFunction('onError', onError),
    onDeviceRestored: checkFunction('onDeviceRestored', onDeviceRestored),
    settings,
  };
}

export function checkDevice(device: GPUDevice): GPUDevice {
  if (typeof device?.createBuffer !== 'function') throw invalid('device', 'a GPUDevice', device);
  return device;
}

export function checkImageOptions(
  device: GPUDevice,
  { width, height, colorSpace = 'srgb' }: RenderToImageOptions,
): ImageShape {
  const isEncoded = checkChoice('colorSpace', colorSpace, ['srgb', 'linear']) === 'srgb';
  checkSize(device, width, height);
  return { size: [width, height], format: isEncoded ? 'rgba8unorm-srgb' : 'rgba8unorm' };
}
