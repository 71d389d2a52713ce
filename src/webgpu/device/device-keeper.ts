import { HelioError } from '../../base/errors.ts';
import { requestDevice } from './request-device.ts';

/** A GPU that fails this often within the time below is failing because of what is drawn, and is left alone. */
const MOST_LOSSES = 3;
const LOSS_MEMORY_MS = 60_000;
/** A call can fail on a lost device a little before the device says that it is lost. */
const NOTICE_MS = 2000;

interface KeeperEvents {
  /** All that was made on the device is gone. */
  lost(): void;
  /** There is a new device. */
  found(): void;
  /** There will be none until the user gives one. */
  failed(error: HelioError): void;
}

/** Holds a renderer's device. One that it requested is replaced when it is lost, and destroyed at the end. */
export class DeviceKeeper {
  device: GPUDevice;
  /** Why there is no device to draw with; null if there is one, or one is on its way. */
  failure: HelioError | null = null;
  /** Settles once a lost device is replaced or given up on. It never rejects. */
  recovery: Promise<void> | null = null;
  private owned: boolean;
  private ended = false;
  private losses: number[] = [];
  private readonly events: KeeperEvents;

  constructor(device: GPUDevice, owned: boolean, events: KeeperEvents) {
    this.device = device;
    this.owned = owned;
    this.events = events;
    this.watch(device);
  }

  get isUsable(): boolean {
    return !this.failure && !this.recovery;
  }

  /** Whether a device is no longer the one to draw with. By then, `recovery` or `failure` tells what comes next. */
  hasLost(device: GPUDevice): Promise<boolean> {
    if (device !== this.device) return Promise.resolve(true);
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve(false), NOTICE_MS);
      device.lost.then(() => resolve(true)).then(() => clearTimeout(timer));
    });
  }

  /** Goes on with a device of the user's. */
  replace(device: GPUDevice): void {
    if (device === this.device) return;
    this.events.lost();
    if (this.owned) this.device.destroy();
    this.owned = false;
    this.adopt(device);
  }

  dispose(): void {
    this.ended = true;
    if (this.owned) this.device.destroy();
  }

  private adopt(device: GPUDevice): void {
    this.device = device;
    this.failure = this.recovery = null;
    this.watch(device);
    this.events.found();
  }

  private watch(device: GPUDevice): void {
    device.lost.then((info) => {
      if (this.ended || device !== this.device) return;
      this.events.lost();
      const now = performance.now();
      this.losses = this.losses.filter((time) => now - time < LOSS_MEMORY_MS);
      if (info.reason !== 'destroyed') this.losses.push(now);
      if (this.owned && this.losses.length < MOST_LOSSES) this.recovery = this.recover(device);
      else this.fail(`the GPU device was lost${this.owned ? ' again and again' : ''}`, info);
    });
  }

  private async recover(lost: GPUDevice): Promise<void> {
    const outcome = await requestDevice().then(
      (device) => ({ device }),
      (error: unknown) => ({ device: null, error }),
    );
    if (this.ended || this.device !== lost) outcome.device?.destroy();
    else if (outcome.device) this.adopt(outcome.device);
    else this.fail('the GPU device was lost, and WebGPU gives no other', outcome.error);
  }

  private fail(what: string, cause: unknown): void {
    this.recovery = null;
    this.failure = new HelioError('UNSUPPORTED', `${what}; give the renderer a new one with setDevice`, { cause });
    this.events.failed(this.failure);
  }
}
