import { checkBoolean, checkNumber, checkObject } from '../base/arguments.ts';
import { HelioError, invalid } from '../base/errors.ts';
import { checkDirection } from '../base/rotation.ts';
import type { Vec3 } from '../base/vectors.ts';
import type { View } from '../view/view.ts';
import { CHANNELS, Gestures, type Motion, noMotion } from './gestures.ts';

/** What all controls take. */
export interface ControlsOptions {
  /** The direction that stays up in the picture. Default: +Y. */
  up?: ArrayLike<number>;
  /** The seconds in which the camera covers 63% of what the hand has asked for. Default: 0.06; 0 follows at once. */
  smoothing?: number;
}

/** Moves a view's camera, be it the view's own or a node. It starts from wherever the camera is at each `update`. */
export interface Controls {
  /** While false, input is left to the page. */
  enabled: boolean;
  /** Call it in each frame, with the seconds since the last. Returns whether the camera moved. */
  update(dt: number): boolean;
  /** Stops listening, and leaves the element as it was found. */
  dispose(): void;
}

/** Less than this, a fiftieth of a pixel on a large screen, is not worth more frames. */
const SETTLED = 1e-5;

/** A key that is held through a stall must not throw the camera. */
const LONGEST_STEP = 0.25;

/** What the kinds of controls share: the input, and its smoothing. */
export abstract class SmoothedControls implements Controls {
  protected readonly view: View;
  protected readonly up: Vec3;
  protected readonly gestures: Gestures;
  private readonly smoothing: number;
  private readonly motion = noMotion();
  private disposed = false;

  /** The element is touched last, so a subclass checks its own options before it calls this. */
  constructor(view: View, element: HTMLElement, options: ControlsOptions, keys: readonly string[]) {
    const { up = [0, 1, 0], smoothing = 0.06 } = checkObject('options', options);
    if (typeof element?.setPointerCapture !== 'function') throw invalid('element', 'an HTML element', element);
    this.view = checkView(view);
    this.up = checkDirection('up', up);
    this.smoothing = checkNumber('smoothing', smoothing, 0);
    this.gestures = new Gestures(element, keys);
  }

  get enabled(): boolean {
    return this.gestures.enabled;
  }

  set enabled(enabled: boolean) {
    this.gestures.enabled = checkBoolean('enabled', enabled);
    if (!enabled) this.stop();
  }

  update(seconds: number): boolean {
    if (this.disposed) throw new HelioError('DISPOSED', 'the controls were disposed of');
    const step = Math.min(checkNumber('seconds', seconds, 0), LONGEST_STEP);
    const share = this.smoothing === 0 ? 1 : 1 - Math.exp(-step / this.smoothing);
    const { motion } = this;
    const { pending } = this.gestures;
    this.readKeys(step);
    for (const channel of CHANNELS) {
      motion[channel] = partOf(pending[channel], share);
      pending[channel] -= motion[channel];
    }
    return this.steer(motion, share);
  }

  dispose(): void {
    this.disposed = true;
    this.gestures.dispose();
  }

  protected stop(): void {
    this.gestures.stop();
  }

  /** Adds what the held keys ask for in this many seconds to the pending motion. */
  protected abstract readKeys(seconds: number): void;

  /** Returns whether the camera moved. `share` is how much of what was pending `motion` is. */
  protected abstract steer(motion: Readonly<Motion>, share: number): boolean;
}

export function checkView(view: View): View {
  if (typeof view?.viewpoint !== 'function') throw invalid('view', 'a view from scene.createView()', view);
  return view;
}

export const partOf = (pending: number, share: number): number =>
  Math.abs(pending) < SETTLED ? pending : pending * share;

export const isStill = (motion: Readonly<Motion>): boolean => CHANNELS.every((channel) => motion[channel] === 0);
