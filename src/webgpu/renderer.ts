import { checkBoolean, checkChoice, checkColor, checkObject } from '../base/arguments.ts';
import { HelioError, invalid } from '../base/errors.ts';
import type { Color } from '../base/vectors.ts';
import type { RenderFeed } from '../view/render-feed.ts';
import type { View } from '../view/view.ts';
import { TextureUsage } from './device/flags.ts';
import { GpuContext, type RenderStats } from './device/gpu-context.ts';
import { createLayouts } from './device/layouts.ts';
import { requestDevice } from './device/request-device.ts';
import { ColorPass } from './passes/color-pass.ts';
import { Replicas } from './replicas.ts';
import { createSceneSupplies, GpuScene } from './scene/gpu-scene.ts';
import { GpuView } from './view/gpu-view.ts';
import { type RenderedImage, readTexture } from './view/readback.ts';
import { CanvasTarget, checkSize, checkTarget } from './view/targets.ts';

export interface RendererOptions {
  /** Where `render` draws unless it is given a target, at the canvas's `width` and `height`. */
  canvas?: HTMLCanvasElement | OffscreenCanvas;
  /** A device of your own, which `dispose` leaves alive. It needs no feature and no raised limit. */
  device?: GPUDevice;
  /** Four samples a pixel. Default: true. */
  antialias?: boolean;
  /** Linear, with an optional alpha. Default: black. */
  clearColor?: ArrayLike<number>;
  /** Told once of each texture that `render` draws without because it cannot be decoded. Default: `console.error`. */
  onError?: (error: HelioError) => void;
}

export interface RenderOptions {
  /** A texture to draw into, in place of the canvas. An `-srgb` format encodes the colours; others hold them linear. */
  target?: GPUTexture;
  /** One of the target's `viewFormats` to draw through. Default: its own format. */
  format?: GPUTextureFormat;
  /** Default: the renderer's. */
  clearColor?: ArrayLike<number>;
}

export interface ImageOptions {
  width: number;
  height: number;
  /** Default: `'srgb'`, as image files and screens expect. */
  colorSpace?: 'srgb' | 'linear';
  /** Default: the renderer's. */
  clearColor?: ArrayLike<number>;
}

interface Settings {
  readonly device: GPUDevice;
  readonly ownsDevice: boolean;
  readonly canvas: CanvasTarget | null;
  readonly sampleCount: number;
  readonly clearColor: Color;
  readonly onError: (error: HelioError) => void;
}

const NO_OPTIONS: RenderOptions = {};

/** Finds WebGPU, in a browser or in Node. Throws `UNSUPPORTED` where there is none. */
export async function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  const { canvas, device: given, antialias = true, onError = console.error } = checkObject('options', options);
  const sampleCount = checkBoolean('antialias', antialias) ? 4 : 1;
  const clearColor = checkColor('clearColor', options.clearColor ?? [0, 0, 0]);
  if (typeof onError !== 'function') throw invalid('onError', 'a function', onError);
  if (given !== undefined && typeof given?.createBuffer !== 'function') throw invalid('device', 'a GPUDevice', given);

  const device = given ?? (await requestDevice());
  try {
    const target = canvas === undefined ? null : new CanvasTarget(canvas, device);
    return new Renderer({ device, ownsDevice: !given, canvas: target, sampleCount, clearColor, onError });
  } catch (error) {
    if (!given) device.destroy();
    throw error;
  }
}

/** Draws views of any number of scenes. It holds a scene's GPU memory until the scene, or it, is disposed of. */
export class Renderer {
  readonly device: GPUDevice;
  readonly stats: Readonly<RenderStats>;
  private readonly settings: Settings;
  private readonly gpu: GpuContext;
  private readonly colorPass: ColorPass;
  private readonly scenes: Replicas<RenderFeed['instances'], GpuScene>;
  private readonly views: Replicas<RenderFeed, GpuView>;
  private disposed = false;

  /** @internal */
  constructor(settings: Settings) {
    const gpu = new GpuContext(settings.device);
    const layouts = createLayouts(gpu.device);
    const supplies = createSceneSupplies(gpu, layouts, settings.onError);
    this.device = gpu.device;
    this.stats = gpu.stats;
    this.settings = settings;
    this.gpu = gpu;
    this.colorPass = new ColorPass(gpu, layouts, settings.sampleCount);
    this.scenes = new Replicas((source) => new GpuScene(supplies, source));
    this.views = new Replicas(() => new GpuView(gpu, layouts.view));
  }

  /** Draws one frame, after updating the scene and culling the view if either is out of date. */
  render(view: View, options: RenderOptions = NO_OPTIONS): Readonly<RenderStats> {
    const feed = this.feedOf(view);
    const { target, format } = checkObject('options', options);
    const clearColor = this.clearColorOf(options);
    const { canvas } = this.settings;
    if (target !== undefined) {
      this.draw(feed, target, checkTarget(target, format), clearColor);
    } else if (canvas) {
      const texture = canvas.currentTexture();
      if (texture) this.draw(feed, texture, canvas.format, clearColor);
      else this.gpu.beginFrame();
    } else {
      throw new HelioError('INVALID_ARGUMENT', 'this renderer has no canvas: give a target, or call renderToImage');
    }
    return this.stats;
  }

  /** Draws one frame, once every texture in view is decoded, and reads it back. */
  async renderToImage(view: View, options: ImageOptions): Promise<RenderedImage> {
    const { width, height, colorSpace = 'srgb' } = checkObject('options', options);
    const format =
      checkChoice('colorSpace', colorSpace, ['srgb', 'linear']) === 'srgb' ? 'rgba8unorm-srgb' : 'rgba8unorm';
    const clearColor = this.clearColorOf(options);
    checkSize(this.device, width, height);
    // The scene may be edited during a wait, and bring other textures into view.
    for (;;) {
      const feed = this.feedOf(view);
      const decoding = this.prepare(feed, width, height).requestTextures(feed.draws);
      if (decoding.length === 0) return this.capture(feed, width, height, format, clearColor);
      await Promise.all(decoding);
    }
  }

  /** Frees all GPU memory, and the device if the renderer made it. Scenes and views are left as they are. */
  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.views.dispose();
    this.scenes.dispose();
    this.gpu.freeAll();
    this.settings.canvas?.dispose();
    if (this.settings.ownsDevice) this.device.destroy();
  }

  private feedOf(view: View): RenderFeed {
    this.checkAlive();
    if (typeof view?.feed?.refresh !== 'function') throw invalid('view', 'a view from scene.createView()', view);
    return view.feed;
  }

  private checkAlive(): void {
    if (this.disposed) throw new HelioError('DISPOSED', 'the renderer has been disposed of');
  }

  private clearColorOf({ clearColor }: RenderOptions): Color {
    return clearColor === undefined ? this.settings.clearColor : checkColor('clearColor', clearColor);
  }

  private prepare(feed: RenderFeed, width: number, height: number): GpuScene {
    feed.suggestViewport(width, height);
    feed.refresh();
    return this.scenes.of(feed.instances);
  }

  private draw(feed: RenderFeed, texture: GPUTexture, format: GPUTextureFormat, clearColor: Color): void {
    const scene = this.prepare(feed, texture.width, texture.height);
    const view = this.views.of(feed);
    this.gpu.beginFrame();
    scene.instances.sync();
    view.sync(feed);

    const encoder = this.device.createCommandEncoder({ label: 'frame' });
    const target = { texture, format, sampleCount: this.settings.sampleCount };
    const pass = this.colorPass.begin(encoder, view, target, clearColor);
    this.colorPass.draw(pass, scene, view, feed.draws, format);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }

  private async capture(feed: RenderFeed, width: number, height: number, format: GPUTextureFormat, clearColor: Color) {
    const { gpu } = this;
    try {
      return await gpu.checked(() => {
        const usage = TextureUsage.RENDER_ATTACHMENT | TextureUsage.COPY_SRC;
        const texture = gpu.createTexture({ label: 'image', size: [width, height], format, usage });
        try {
          this.draw(feed, texture, format, clearColor);
          return readTexture(gpu, texture);
        } finally {
          gpu.free(texture);
        }
      });
    } finally {
      this.checkAlive();
    }
  }
}
