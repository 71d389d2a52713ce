import { checkBoolean, checkChoice, checkNumber, checkObject } from '../base/arguments.ts';
import { HelioError, invalid } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Explanation } from '../view/explain/explanation.ts';
import { feedOf } from '../view/feed/view-feed.ts';
import type { RenderFeed } from '../view/render-feed.ts';
import type { View } from '../view/view.ts';
import { checkGivenRows, NO_BUFFER } from './bulk/given-rows.ts';
import { DeviceKeeper } from './device/device-keeper.ts';
import { TextureUsage } from './device/flags.ts';
import { Frame, type FrameMode } from './device/frame.ts';
import { emptyStats, GpuContext, type RenderStats } from './device/gpu-context.ts';
import { requestDevice } from './device/request-device.ts';
import { explainDraw } from './draws/explain.ts';
import type { RendererOptions, RenderOptions, RenderToImageOptions } from './options.ts';
import type { PixelHit } from './passes/pick-pass.ts';
import { Residents } from './residents.ts';
import { areAlike, DEFAULT_SETTINGS, type FrameOptions, type FrameSettings, overridden } from './settings.ts';
import { CanvasTarget } from './view/canvas-target.ts';
import { Encore } from './view/encore.ts';
import type { GpuView } from './view/gpu-view.ts';
import { DeviceLostError, type RenderedImage, readImage } from './view/readback.ts';
import { checkSize, type Destination, destinationOf, surfaceOf } from './view/targets.ts';

/** What `render` last drew of a view. */
interface Shown {
  readonly feed: RenderFeed;
  readonly revision: number;
  readonly settings: FrameSettings;
  readonly destination: Destination;
  readonly target: GPUTexture | undefined;
  whole: boolean;
}

const NO_OPTIONS: RenderOptions = {};
const ignore = () => {};

/** Rises with all that changes the picture of a feed that is up to date. */
const revisionOf = ({ cullCount, instances }: RenderFeed) =>
  cullCount + instances.colorRevision + instances.highlightRevision;

/** Finds WebGPU, in a browser or in Node. Throws `UNSUPPORTED` where there is none. */
export async function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  const settings = overridden(DEFAULT_SETTINGS, options);
  const { device: given, antialias = true, onError = console.error, onDeviceRestored = ignore } = options;
  checkBoolean('antialias', antialias);
  for (const [name, listener] of Object.entries({ onError, onDeviceRestored })) {
    if (typeof listener !== 'function') throw invalid(name, 'a function', listener);
  }
  const device = given === undefined ? await requestDevice() : checkDevice(given);
  try {
    return new Renderer(device, settings, { ...options, antialias, onError, onDeviceRestored });
  } catch (error) {
    if (!given) device.destroy();
    throw error;
  }
}

function checkDevice(device: GPUDevice): GPUDevice {
  if (typeof device?.createBuffer !== 'function') throw invalid('device', 'a GPUDevice', device);
  return device;
}

/** Draws views of any number of scenes. It holds a scene's GPU memory until the scene, or it, is disposed of. */
export class Renderer {
  readonly stats: Readonly<RenderStats> = emptyStats();
  private readonly keeper: DeviceKeeper;
  private readonly canvas: CanvasTarget | null;
  private readonly encore = new Encore();
  private readonly onError: (error: HelioError) => void;
  private readonly shown = new WeakMap<GpuView, Shown>();
  private settings: FrameSettings;
  private residents: Residents;
  private disposed = false;

  /** @internal */
  constructor(
    device: GPUDevice,
    settings: FrameSettings,
    options: RendererOptions & Required<Pick<RendererOptions, 'antialias' | 'onError' | 'onDeviceRestored'>>,
  ) {
    const { canvas, pixelRatio, antialias, onError, onDeviceRestored } = options;
    const settle = (on: GPUDevice) => new Residents(new GpuContext(on, this.stats), antialias ? 4 : 1);
    this.canvas = canvas === undefined ? null : new CanvasTarget(canvas, pixelRatio);
    this.settings = settings;
    this.onError = onError;
    this.residents = settle(device);
    this.keeper = new DeviceKeeper(device, options.device === undefined, {
      lost: () => this.residents.dispose(),
      found: () => {
        this.residents = settle(this.device);
        this.encore.schedule();
        Promise.resolve(this.device).then(onDeviceRestored);
      },
      failed: (error) => void Promise.resolve(error).then(onError),
    });
  }

  /** It changes when a lost device is replaced. */
  get device(): GPUDevice {
    return this.keeper.device;
  }

  /** Changes the defaults that are given, and keeps the others. */
  setOptions(changes: FrameOptions): void {
    this.checkAlive();
    this.settings = overridden(this.settings, changes);
  }

  /** Draws one frame, after updating the scene and culling the view if either is out of date. It never waits. */
  render(view: View, options: RenderOptions = NO_OPTIONS): Readonly<RenderStats> {
    const { feed, settings, destination } = this.read(view, options);
    const { target, compileInBackground } = options;
    if (compileInBackground !== undefined) checkBoolean('compileInBackground', compileInBackground);
    const frame = destination && this.keeper.isUsable ? this.draw(feed, destination, settings, options) : null;
    if (!frame) this.residents.gpu.beginFrame();
    if (target === undefined && destination) {
      const same = { ...options, ...settings, viewport: destination.viewport ?? undefined };
      const call = { view, repeat: () => this.renderAgain(view, same) };
      this.encore.record(frame && destination.texture(), call, frame?.waits ?? new Set());
    }
    return this.stats;
  }

  /** Whether `render`, with these arguments, would draw anything other than it last did for this view. */
  needsRender(view: View, options: RenderOptions = NO_OPTIONS): boolean {
    const { feed, settings, destination } = this.read(view, options);
    if (!destination || !this.keeper.isUsable) return false;
    const gpuView = this.residents.views.of(feed);
    const shown = this.shown.get(gpuView);
    if (!shown?.whole || shown.target !== options.target || !areAlike(shown.settings, settings)) return true;
    const place = ({ width, height, format, viewport }: Destination) =>
      [width, height, format, viewport?.x, viewport?.y].join();
    if (place(shown.destination) !== place(destination) || shown.destination.depth !== destination.depth) return true;
    return gpuView.refresh(destination, settings) !== shown.feed || revisionOf(shown.feed) !== shown.revision;
  }

  /** Resolves once `render`, with these arguments, has every texture and pipeline that it needs. It draws nothing. */
  async prepare(view: View, options: RenderOptions = NO_OPTIONS): Promise<void> {
    await this.whenWhole(view, 'dry', async (frame, gpuView) => {
      const { settings, destination } = this.read(view, options);
      if (destination) gpuView.render(frame, destination, settings);
    });
  }

  /** Draws one frame, once it has all that it needs, and reads it back. */
  async renderToImage(view: View, options: RenderToImageOptions): Promise<RenderedImage> {
    const settings = overridden(this.settings, options);
    const { width, height, colorSpace = 'srgb' } = options;
    const encoded = checkChoice('colorSpace', colorSpace, ['srgb', 'linear']) === 'srgb';
    const format = encoded ? 'rgba8unorm-srgb' : 'rgba8unorm';
    checkSize(this.device, width, height);
    const image = await this.whenWhole(view, 'exact', async (frame, gpuView) => {
      const { gpu } = this.residents;
      const usage = TextureUsage.RENDER_ATTACHMENT | TextureUsage.COPY_SRC;
      const texture = gpu.createTexture({ label: 'image', size: [width, height], format, usage });
      let work: Promise<[RenderedImage, unknown]> | null = null;
      try {
        gpu.beginFrame();
        gpuView.render(frame, destinationOf(gpu.device, surfaceOf(texture, format)) as Destination, settings);
        if (!frame.isAbandoned) work = Promise.all([readImage(gpu, texture), gpuView.draws.counted()]);
      } finally {
        gpu.free(texture);
      }
      return (await work)?.[0];
    });
    return image as RenderedImage;
  }

  /**
   * The pickable node that is drawn at a pixel of the view's viewport. Unlike `view.pick`, it sees the holes that a
   * mask cuts, and vertices where a material's own code puts them.
   */
  async pick(view: View, x: number, y: number): Promise<PixelHit | null> {
    checkNumber('x', x);
    checkNumber('y', y);
    return this.whenWhole(view, 'prompt', (frame, gpuView) => gpuView.picking.pick(frame, x, y));
  }

  /** Carries `view.explain` on to what the GPU did in the view's last frame. It never throws on a stale handle. */
  async explain(view: View, node: NodeHandle): Promise<Explanation> {
    const gpuView = this.residents.views.find(this.feedOf(view));
    const drawn = gpuView?.hasDrawn ? gpuView : null;
    const bulk = feedOf(view).instances.bulkOf(node);
    const given = bulk && this.residents.scenes.find(feedOf(view).instances)?.draws.givenRows.get(bulk);
    const rowFault = bulk?.isOnGpu && !given ? NO_BUFFER : null;
    return explainDraw(view, node, drawn?.draws ?? null, (state) => rowFault ?? drawn?.painter.faultOf(state) ?? null);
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
    if (!this.keeper.isUsable) return;
    const { givenRows } = this.residents.scenes.of(instances).draws;
    if (given) givenRows.set(bulk, given);
    else givenRows.delete(bulk);
    bulk.touch();
  }

  /** Has the view's reflection probes capture the scene again, each in the next frame that uses it. */
  recaptureProbes(view: View): void {
    const feed = this.feedOf(view);
    if (!this.keeper.isUsable) return;
    const gpuView = this.residents.views.of(feed);
    gpuView.lighting.probes.invalidate();
    const shown = this.shown.get(gpuView);
    if (shown) shown.whole = false;
  }

  /** Goes on with another device of yours, as after yours was lost. Scenes are uploaded again as they are drawn. */
  setDevice(device: GPUDevice): void {
    this.checkAlive();
    this.keeper.replace(checkDevice(device));
  }

  /** Frees all GPU memory, and the device if the renderer made it. Scenes and views are left as they are. */
  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    for (const part of [this.encore, this.residents, this.canvas, this.keeper]) part?.dispose();
  }

  private checkAlive(): void {
    if (this.disposed) throw new HelioError('DISPOSED', 'the renderer has been disposed of');
  }

  private feedOf(view: View): RenderFeed {
    this.checkAlive();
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

  private draw(viewFeed: RenderFeed, destination: Destination, settings: FrameSettings, options: RenderOptions): Frame {
    const { gpu, views } = this.residents;
    const gpuView = views.of(viewFeed);
    // A first frame has no animation to stall, and a target may be read back with no second chance.
    const { target, compileInBackground = target === undefined && this.shown.has(gpuView) } = options;
    const frame = new Frame(compileInBackground ? 'live' : 'prompt', this.onError);
    viewFeed.instances.meter?.rendering(true);
    gpu.beginFrame();
    const feed = gpuView.render(frame, destination, settings);
    gpuView.draws.submitted();
    viewFeed.instances.meter?.rendering(false);
    this.shown.set(gpuView, {
      feed,
      revision: revisionOf(feed),
      settings,
      destination,
      target,
      whole: frame.misses === 0,
    });
    return frame;
  }

  private renderAgain(view: View, options: RenderOptions): void {
    try {
      this.render(view, options);
    } catch (error) {
      if ((error as HelioError).code !== 'DISPOSED') this.onError(error as HelioError);
    }
  }

  /** Tries until nothing is missing: the scene may be edited during a wait, and bring other things into view. */
  private async whenWhole<Result>(
    view: View,
    mode: FrameMode,
    attempt: (frame: Frame, gpuView: GpuView) => Promise<Result>,
  ): Promise<Result> {
    const { keeper } = this;
    for (;;) {
      const feed = this.feedOf(view);
      if (keeper.failure) throw keeper.failure;
      if (keeper.recovery) {
        await keeper.recovery;
        continue;
      }
      const { gpu, views } = this.residents;
      const frame = new Frame(mode, this.onError);
      try {
        const result = await gpu.checked(() => attempt(frame, views.of(feed)));
        this.checkAlive();
        if (frame.failure && mode !== 'prompt') throw frame.failure;
        if (frame.misses === 0) return result;
        await Promise.all(frame.waits);
      } catch (error) {
        this.checkAlive();
        if (!(error instanceof DeviceLostError && (await keeper.hasLost(gpu.device)))) throw error;
      }
    }
  }
}
