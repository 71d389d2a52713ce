import { checkPositive } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import type { Surface } from './targets.ts';

export type PixelRatio = number | 'device';

/** A canvas that is drawn to, and whose pixels may follow its size on the page. */
export class CanvasTarget {
  private readonly context: GPUCanvasContext;
  private readonly stored: GPUTextureFormat;
  private readonly pixelRatio: PixelRatio | undefined;
  private configuredFor: GPUDevice | null = null;

  constructor(canvas: HTMLCanvasElement | OffscreenCanvas, pixelRatio: PixelRatio | undefined) {
    if (typeof canvas?.getContext !== 'function') throw invalid('canvas', 'a canvas or an OffscreenCanvas', canvas);
    if (pixelRatio !== undefined && !('clientWidth' in canvas)) {
      throw new HelioError(
        'INVALID_ARGUMENT',
        'pixelRatio needs a canvas on a page; set the size of an OffscreenCanvas yourself',
      );
    }
    this.pixelRatio =
      pixelRatio === undefined || pixelRatio === 'device' ? pixelRatio : checkPositive('pixelRatio', pixelRatio);
    const context = canvas.getContext('webgpu') as GPUCanvasContext | null;
    if (!context) {
      throw new HelioError(
        'UNSUPPORTED',
        'the canvas gives no WebGPU context; it may have one of another kind already',
      );
    }
    this.context = context;
    this.stored = navigator.gpu.getPreferredCanvasFormat();
  }

  /** It changes nothing until its texture is asked for. */
  surfaceFor(device: GPUDevice): Surface {
    const { context, stored } = this;
    // A canvas is never sRGB itself, but a view of it can be: then the hardware blends in linear light.
    const format = `${stored}-srgb` as GPUTextureFormat;
    const [width, height] = this.wantedSize(device.limits.maxTextureDimension2D);
    const texture = () => {
      this.resize(width, height);
      // Not earlier: configuring a canvas that has no area is an error in Chromium.
      if (this.configuredFor !== device) {
        context.configure({ device, format: stored, viewFormats: [format], alphaMode: 'premultiplied' });
      }
      this.configuredFor = device;
      return context.getCurrentTexture();
    };
    return { width, height, format, stored, texture };
  }

  dispose(): void {
    if (this.configuredFor) this.context.unconfigure();
    this.configuredFor = null;
  }

  private wantedSize(limit: number): [number, number] {
    const canvas = this.context.canvas as HTMLCanvasElement;
    if (this.pixelRatio === undefined) return [canvas.width, canvas.height];
    const { clientWidth, clientHeight } = canvas;
    const wanted = this.pixelRatio === 'device' ? devicePixelRatio : this.pixelRatio;
    const ratio = Math.min(wanted, limit / Math.max(clientWidth, clientHeight));
    return [Math.round(clientWidth * ratio), Math.round(clientHeight * ratio)];
  }

  private resize(width: number, height: number): void {
    const canvas = this.context.canvas as HTMLCanvasElement;
    if (canvas.width === width && canvas.height === height) return;
    const { clientWidth, clientHeight } = canvas;
    canvas.width = width;
    canvas.height = height;
    // A canvas that no style gives a size takes that of its pixels, and would grow with every frame.
    if (canvas.clientWidth !== clientWidth) canvas.style.width = `${clientWidth}px`;
    if (Math.abs(canvas.clientHeight - clientHeight) > 1) canvas.style.height = `${clientHeight}px`;
  }
}
