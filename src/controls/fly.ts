import { checkObject, checkPositive } from '../base/arguments.ts';
import { quaternionFromFrame } from '../base/rotation.ts';
import { addScaled, normalized, scaled, type Vec3 } from '../base/vectors.ts';
import { moveCamera } from '../view/steering.ts';
import type { View } from '../view/view.ts';
import { type Controls, type ControlsOptions, isStill, partOf, SmoothedControls } from './controls.ts';
import type { Motion } from './gestures.ts';
import { turned } from './heading.ts';

/** For `createFlyControls`. */
export interface FlyControlsOptions extends ControlsOptions {
  /** In world units a second, while a key is held. Default: 5. */
  speed?: number;
}

/** A camera that looks about and flies. `createFlyControls` makes one. */
export interface FlyControls extends Controls {
  /** In world units a second. It also scales the wheel, a pinch and a slide. */
  speed: number;
}

// By their place on the keyboard, whatever its layout.
const FORWARD = ['KeyW', 'ArrowUp'];
const BACK = ['KeyS', 'ArrowDown'];
const LEFT = ['KeyA'];
const RIGHT = ['KeyD'];
const RISE = ['KeyE', 'PageUp'];
const SINK = ['KeyQ', 'PageDown'];
const TURN_LEFT = ['ArrowLeft'];
const TURN_RIGHT = ['ArrowRight'];

const RADIANS_PER_HEIGHT = Math.PI / 2;
const KEY_DRAG_PER_SECOND = 1;
const SHIFT_BOOST = 4;
/** Seconds of flight for a slide over the element's height, and for a zoom of 1, which is about 7 notches. */
const SECONDS_PER_GESTURE = 2;

/** Lets the user of `element` look about and fly with the view's camera. The horizon stays level. */
export function createFlyControls(view: View, element: HTMLElement, options: FlyControlsOptions = {}): FlyControls {
  return new Fly(view, element, options);
}

class Fly extends SmoothedControls implements FlyControls {
  private unitsPerSecond: number;
  /** Seconds of flight that the keys have asked for: to the right, along `up`, and forwards. */
  private flight: Vec3 = [0, 0, 0];

  constructor(view: View, element: HTMLElement, options: FlyControlsOptions) {
    const { speed = 5 } = checkObject('options', options);
    checkPositive('speed', speed);
    super(view, element, options, [FORWARD, BACK, LEFT, RIGHT, RISE, SINK, TURN_LEFT, TURN_RIGHT].flat());
    this.unitsPerSecond = speed;
  }

  get speed(): number {
    return this.unitsPerSecond;
  }

  set speed(speed: number) {
    this.unitsPerSecond = checkPositive('speed', speed);
  }

  protected override stop(): void {
    super.stop();
    this.flight.fill(0);
  }

  protected readKeys(seconds: number): void {
    const { gestures } = this;
    const way = normalized([gestures.axis(RIGHT, LEFT), gestures.axis(RISE, SINK), gestures.axis(FORWARD, BACK)]);
    this.flight = addScaled(this.flight, way, seconds * (gestures.shift ? SHIFT_BOOST : 1));
    gestures.pending.turnX += gestures.axis(TURN_RIGHT, TURN_LEFT) * KEY_DRAG_PER_SECOND * seconds;
  }

  protected steer(motion: Readonly<Motion>, share: number): boolean {
    const flown = this.flight.map((pending) => partOf(pending, share));
    if (isStill(motion) && flown.every((seconds) => seconds === 0)) return false;
    this.flight = addScaled(this.flight, flown, -1);
    const eye = this.view.viewpoint();
    const turn: [number, number] = [-motion.turnX * RADIANS_PER_HEIGHT, motion.turnY * RADIANS_PER_HEIGHT];
    const frame = turned(eye.back, eye.right, this.up, turn);
    let way = scaled(this.up, flown[1]);
    way = addScaled(way, frame[0], flown[0] - motion.slideX * SECONDS_PER_GESTURE);
    way = addScaled(way, frame[1], motion.slideY * SECONDS_PER_GESTURE);
    way = addScaled(way, frame[2], -flown[2] - motion.zoom * SECONDS_PER_GESTURE);
    moveCamera(this.view, addScaled(eye.position, way, this.unitsPerSecond), quaternionFromFrame(frame));
    return true;
  }
}
