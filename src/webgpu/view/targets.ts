import { checkChoice, checkInteger } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import { TextureUsage } from '../device/flags.ts';

/** The formats with colour and alpha that every device can blend into and multisample. */
const FORMATS: readonly GPUTextureFormat[] = [
  'rgba8unorm',
  'rgba8unorm-srgb',
  'bgra8unorm',
  'bgra8unorm-srgb',
  'rgb10a2unorm',
  'rgba16float',
];

export class CanvasTarget {
  /** A canvas is never sRGB itself, but a view of it can be: then the hardware blends in linear light. */
  readonly format: GPUTextureFormat;
  private readonly context: GPUCanvasContext;
  private readonly configuration: GPUCanvasConfiguration;
  private configured = false;

  constructor(canvas: HTMLCanvasElement | OffscreenCanvas, device: GPUDevice) {
    if (typeof canvas?.getContext !== 'function') throw invalid('canvas', 'a canvas or an OffscreenCanvas', canvas);
    const context = canvas.getContext('webgpu') as GPUCanvasContext | null;
    if (!context) {
      throw new HelioError(
        'UNSUPPORTED',
        'the canvas gives no WebGPU context; it may have one of another kind already',
      );
    }
    const stored = navigator.gpu.getPreferredCanvasFormat();
    this.format = `${stored}-srgb` as GPUTextureFormat;
    this.context = context;
    this.configuration = { device, format: stored, viewFormats: [this.format], alphaMode: 'premultiplied' };
  }

  /** Null while the canvas has no area, as in a hidden panel. Even configuring it then is an error in Chromium. */
  currentTexture(): GPUTexture | null {
    const { context, configuration } = this;
    const { width, height } = context.canvas;
    if (width === 0 || height === 0) return null;
    checkSize(configuration.device, width, height);
    if (!this.configured) context.configure(configuration);
    this.configured = true;
    return context.getCurrentTexture();
  }

  dispose(): void {
    if (this.configured) this.context.unconfigure();
  }
}

/** Checks a caller's texture, and gives the format to draw into it with. */
export function checkTarget(texture: GPUTexture, format: GPUTextureFormat | undefined): GPUTextureFormat {
  if (typeof texture?.createView !== 'function') throw invalid('target', 'a GPUTexture', texture);
  if (!(texture.usage & TextureUsage.RENDER_ATTACHMENT)) {
    throw new HelioError('INVALID_ARGUMENT', 'target must have the usage RENDER_ATTACHMENT');
  }
  checkChoice('target.dimension', texture.dimension, ['2d']);
  if (texture.sampleCount !== 1) throw invalid('target.sampleCount', '1; the renderer resolves', texture.sampleCount);
  checkChoice('target.format', texture.format, FORMATS);
  if (format === undefined) return texture.format;
  const family = texture.format.replace('-srgb', '');
  const twins = FORMATS.filter((each) => each.startsWith(family));
  return checkChoice('format', format, twins);
}

export function checkSize(device: GPUDevice, width: number, height: number): void {
  const limit = device.limits.maxTextureDimension2D;
  if (Math.max(checkInteger('width', width, 1), checkInteger('height', height, 1)) > limit) {
    throw new HelioError('LIMIT_EXCEEDED', `a picture is up to ${limit} pixels on a side, not ${width} × ${height}`);
  }
}
