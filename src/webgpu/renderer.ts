import { checkBoolean, checkNumber, checkObject } from '../base/arguments.ts';
import { HelioError, invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Explanation } from '../view/explain/explanation.ts';
import { feedOf } from '../view/feed/view-feed.ts';
import type { RenderFeed } from '../view/render-feed.ts';
import type { View } from '../view/view.ts';
import { checkGivenRows } from './bulk/given-rows.ts';
import type { Frame } from './device/frame.ts';
import type { RenderedImage } from './device/read-image.ts';
import { emptyStats, type RenderStats } from './device/render-stats.ts';
import { requestDevice } from './device/request-device.ts';
import { explainDraw } from './draws/explain.ts';
import { Frames } from './frames.ts';
import type { RendererOptions, RenderOptions, RenderToImageOptions } from './options.ts';
import { type CheckedOptions, checkDevice, checkImageOptions, checkRendererOptions } from './options.ts';
import type { PixelHit } from './passes/pick-pass.ts';
import { type FrameOptions, type FrameSettings, overridden } from './settings.ts';
import { CanvasTarget } from './view/canvas-target.ts';
import { Encore } from './view/encore.ts';
import type { GpuView } from './view/gpu-view.ts';
import { destinationOf, surfaceOf } from './view/targets.ts';

const NO_OPTIONS: RenderOptions = {};

/** Finds WebGPU, in a browser or in Node. Throws `UNSUPPORTED` where there is none. */
export async function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  const checked = checkRendererOptions(options);
  const device = checked.device ?? (await requestDevice());
  try {
    return new Renderer(device, checked);
  } catch (error) {
    if (!checked.device) device.destroy();
    throw error;
  }
}

/** Draws views of any number of scenes. It holds a scene's GPU memory until the scene, or it, is disposed of. */
export class Renderer {
  /** What the last frame did. The object is reused. */
  readonly stats: Readonly<RenderStats> = emptyStats();
  private readonly frames: Frames;
  private readonly canvas: CanvasTarget | null;
  private readonly encore: Encore;
  private settings: FrameSettings;

  /** @internal */
  constructor(device: GPUDevice, options: CheckedOptions) {
    const { canvas, pixelRatio, settings, onError, onDeviceRestored } = options;
    this.canvas = canvas === undefined ? null : new CanvasTarget(canvas, pixelRatio);
    this.encore = new Encore(onError);
    this.settings = settings;
    this.frames = new Frames(device, options, this.stats, () => {
      this.encore.schedule();
      Promise.resolve(this.device).then(onDeviceRestored);
    });
  }

  /** It changes when a lost device is replaced. */
  get device(): GPUDevice {
    return this.frames.keeper.device;
  }

  /** Changes the defaults that are given, and keeps the others. */
  setOptions(changes: FrameOptions): void {
    this.frames.checkAlive();
    this.settings = overridden(this.settings, changes);
  }

  /** Draws one frame, after updating the scene and culling the view if either is out of date. It never waits. */
  render(view: View, options: RenderOptions = NO_OPTIONS): Readonly<RenderStats> {
    const { feed, settings, destination } = this.read(view, options);
    const { target, compileInBackground } = options;
    if (compileInBackground !== undefined) checkBoolean('compileInBackground', compileInBackground);
    const frame = this.frames.draw(feed, destination, settings, options);
    if (target === undefined && destination) {
      const same = { ...options, ...settings, viewport: destination.viewport ?? undefined };
      this.encore.record(frame, destination, { view, repeat: () => this.render(view, same) });
    }
    return this.stats;
  }

  /** Whether `render`, with these arguments, would draw anything other than it last did for this view. */
  needsRender(view: View, options: RenderOptions = NO_OPTIONS): boolean {
    const { feed, settings, destination } = this.read(view, options);
    const gpuView = destination && this.frames.live?.views.of(feed);
    return destination && gpuView ? !gpuView.shows(destination, settings, options.target) : false;
  }

  /** Resolves once `render`, with these arguments, has every texture and pipeline that it needs. It draws nothing. */
  async prepare(view: View, options: RenderOptions = NO_OPTIONS): Promise<void> {
    await this.frames.whenWhole(this.feedOf(view), 'dry', async (frame, gpuView) => {
      const { settings, destination } = this.read(view, options);
      if (destination) gpuView.render(frame, destination, settings);
    });
  }

  /** Draws one frame, once it has all that it needs, and reads it back. */
  async renderToImage(view: View, options: RenderToImageOptions): Promise<RenderedImage> {
    const settings = overridden(this.settings, options);
    const shape = checkImageOptions(this.device, options);
    const draw = (frame: Frame, gpuView: GpuView) => gpuView.renderToImage(frame, shape, settings);
    return (await this.frames.whenWhole(this.feedOf(view), 'exact', draw)) as RenderedImage;
  }

  /**
   * The pickable node that is drawn at a pixel of the view's viewport. Unlike `view.pick`, it sees the holes that a
   * mask cuts, and vertices where a material's own code puts them.
   */
  async pick(view: View, x: number, y: number): Promise<PixelHit | null> {
    checkNumber('x', x);
    checkNumber('y', y);
    return this.frames.whenWhole(this.feedOf(view), 'prompt', (frame, gpuView) => gpuView.picking.pick(frame, x, y));
  }

  /** Carries `view.explain` on to what the GPU did in the view's last frame. It never throws on a stale handle. */
  async explain(view: View, node: NodeHandle): Promise<Explanation> {
    const gpuView = this.frames.residents.views.find(this.feedOf(view));
    return gpuView?.hasDrawn ? gpuView.explain(view, node) : explainDraw(view, node, null, () => null);
  }

  /**
   * Hands over the buffer that holds the `gpuRows` of a node, for all views of its scene; null takes it back. Call it
   * again when the content has changed, so that shadows and `needsRender` follow, and when the device has. The first
   * `u32` of `counter` tells how many of the rows to draw.
   */
  setRows(view: View, node: NodeHandle, buffer: GPUBuffer | null, counter: GPUBuffer | null = null): void {
    const { instances } = this.feedOf(view);
    const bulk = instances.bulkOf(node);
    if (!bulk?.isOnGpu) throw invalid('node', 'an instance set or a data layer with gpuRows', node);
    const given = buffer === null ? null : checkGivenRows({ buffer, counter }, bulk.layout, this.device);
    this.frames.live?.scenes.of(instances).draws.giveRows(bulk, given);
  }

  /** Has the view's reflection probes capture the scene again, each in the next frame that uses it. */
  recaptureProbes(view: View): void {
    const feed = this.feedOf(view);
    this.frames.live?.views.of(feed).recaptureProbes();
  }

  /** Goes on with another device of yours, as after yours was lost. Scenes are uploaded again as they are drawn. */
  setDevice(device: GPUDevice): void {
    this.frames.checkAlive();
    this.frames.keeper.replace(checkDevice(device));
  }

  /** Frees all GPU memory, and the device if the renderer made it. Scenes and views are left as they are. */
  dispose(): void {
    for (const part of [this.encore, this.canvas, this.frames]) part?.dispose();
  }

  private feedOf(view: View): RenderFeed {
    this.frames.checkAlive();
    return feedOf(view);
  }

  private read(view: View, options: RenderOptions) {
    const feed = this.feedOf(view);
    const { target, format, viewport, depthTarget } = checkObject('options', options);
    const surface = target === undefined ? this.canvas?.surfaceFor(this.device) : surfaceOf(target, format);
    if (!surface) {
      throw new HelioError('INVALID_ARGUMENT', 'this renderer has no canvas: give a target, or call renderToImage');
    }
    const destination = destinationOf(this.device, surface, viewport, depthTarget);
    return { feed, destination, settings: overridden(this.settings, options) };
  }
}
