import { HelioError } from '../base/errors.ts';
import type { RenderFeed } from '../view/render-feed.ts';
import { DeviceKeeper } from './device/device-keeper.ts';
import { Frame, type FrameMode } from './device/frame.ts';
import { GpuContext } from './device/gpu-context.ts';
import { DeviceLostError } from './device/read-image.ts';
import type { RenderStats } from './device/render-stats.ts';
import type { CheckedOptions, RenderOptions } from './options.ts';
import { Residents } from './residents.ts';
import type { FrameSettings } from './settings.ts';
import type { GpuView } from './view/gpu-view.ts';
import type { Destination } from './view/targets.ts';

/** Runs a renderer's frames on whichever device it has, and again for a caller who waits until one is whole. */
export class Frames {
  readonly keeper: DeviceKeeper;
  /** Empty while there is no device. */
  residents: Residents;
  private readonly onError: (error: HelioError) => void;
  private disposed = false;

  /** `restored` is called once another device is ready to draw with. */
  constructor(device: GPUDevice, options: CheckedOptions, stats: RenderStats, restored: () => void) {
    const settle = (on: GPUDevice) => new Residents(new GpuContext(on, stats), options.antialias ? 4 : 1);
    this.onError = options.onError;
    this.residents = settle(device);
    this.keeper = new DeviceKeeper(device, options.device === undefined, {
      lost: () => this.residents.dispose(),
      found: () => {
        this.residents = settle(this.keeper.device);
        restored();
      },
      failed: (error) => void Promise.resolve(error).then(this.onError),
    });
  }

  /** Null while there is no device to draw with. */
  get live(): Residents | null {
    return this.keeper.isUsable ? this.residents : null;
  }

  checkAlive(): void {
    if (this.disposed) throw new HelioError('DISPOSED', 'the renderer has been disposed of');
  }

  /** Draws with what is ready. Null if there is no device, or no area to draw on. */
  draw(
    feed: RenderFeed,
    destination: Destination | null,
    settings: FrameSettings,
    options: RenderOptions,
  ): Frame | null {
    this.residents.gpu.beginFrame();
    const gpuView = destination && this.live?.views.of(feed);
    if (!destination || !gpuView) return null;
    // A first frame has no animation to stall, and a target may be read back with no second chance.
    const { target, compileInBackground = target === undefined && gpuView.hasShown } = options;
    const frame = new Frame(compileInBackground ? 'live' : 'prompt', this.onError);
    const { meter } = feed.instances;
    meter?.rendering(true);
    gpuView.show(frame, destination, settings, target);
    meter?.rendering(false);
    return frame;
  }

  /** Tries until nothing is missing: the scene may be edited during a wait, and bring other things into view. */
  async whenWhole<Result>(
    feed: RenderFeed,
    mode: FrameMode,
    attempt: (frame: Frame, gpuView: GpuView) => Promise<Result>,
  ): Promise<Result> {
    const { keeper } = this;
    for (;;) {
      this.checkAlive();
      feed.assertLive();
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

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.residents.dispose();
    this.keeper.dispose();
  }
}
