import { checkNumber, checkObject, checkPositive, checkVec3 } from '../base/arguments.ts';
import { clamp } from '../base/clamp.ts';
import { invalid } from '../base/errors.ts';
import { quaternionFromFrame } from '../base/rotation.ts';
import { addScaled, dot, length, scaled, subtract, type Vec3 } from '../base/vectors.ts';
import type { Subtrees } from '../scene/parts/subtrees.ts';
import { moveCamera, suggestViewport } from '../view/steering.ts';
import type { View } from '../view/view.ts';
import { type Controls, type ControlsOptions, checkView, isStill, SmoothedControls } from './controls.ts';
import { type FitViewOptions, fitView } from './fit-view.ts';
import type { Motion } from './gestures.ts';
import { QUARTER_TURN, turned } from './heading.ts';

/** For `createOrbitControls`. */
export interface OrbitControlsOptions extends ControlsOptions {
  /**
   * What the camera circles. Default: the point of the line of sight that is nearest to the origin, or 1 ahead if that
   * is not in front.
   */
  target?: ArrayLike<number>;
  /** The least from the target; for an orthographic camera, the picture's least height. Default: 0.001. */
  minDistance?: number;
  /** The greatest, likewise. Default: `Infinity`. */
  maxDistance?: number;
  /** The camera's least angle above the target, in radians. Default: −π/2. */
  minElevation?: number;
  /** The greatest, likewise. Default: π/2. */
  maxElevation?: number;
}

/** A camera that circles a point. `createOrbitControls` makes one. */
export interface OrbitControls extends Controls {
  /** A copy of the point that the camera circles and looks at. */
  getTarget(): Vec3;
  /** The camera stays where it is, and turns to the point in the next `update`. */
  setTarget(point: ArrayLike<number>): void;
  /** `fitView` for the shape of the element, and what it frames becomes the target. With no mesh, nothing moves. */
  fit(nodes: Subtrees | null, options?: FitViewOptions): void;
}

const LEFT = ['ArrowLeft'];
const RIGHT = ['ArrowRight'];
const UP = ['ArrowUp'];
const DOWN = ['ArrowDown'];
const IN = ['Equal', 'NumpadAdd', 'PageUp'];
const OUT = ['Minus', 'NumpadSubtract', 'PageDown'];

/** A drag over the element's height goes half way round. */
const RADIANS_PER_HEIGHT = Math.PI;
/** What a held key is worth: heights of drag, and zoom. */
const KEY_DRAG_PER_SECOND = 0.5;
const KEY_ZOOM_PER_SECOND = 1.5;
/** Further than this, squares of distances overflow a float on the GPU. */
const FURTHEST = 1e18;

/** Lets the user of `element` circle the view's camera about a point, slide it and zoom. */
export function createOrbitControls(
  view: View,
  element: HTMLElement,
  options: OrbitControlsOptions = {},
): OrbitControls {
  return new Orbit(view, element, options);
}

class Orbit extends SmoothedControls implements OrbitControls {
  private target: Vec3;
  private retargeted: boolean;
  private readonly distances: [number, number];
  private readonly elevations: [number, number];

  constructor(view: View, element: HTMLElement, options: OrbitControlsOptions) {
    const { minDistance = 0.001, maxDistance = Infinity } = checkObject('options', options);
    const { minElevation = -QUARTER_TURN, maxElevation = QUARTER_TURN } = options;
    checkPositive('minDistance', minDistance);
    if (typeof maxDistance !== 'number' || !(maxDistance >= minDistance)) {
      throw invalid('maxDistance', `minDistance (${minDistance}) or more`, maxDistance);
    }
    checkNumber('minElevation', minElevation, -QUARTER_TURN, QUARTER_TURN);
    checkNumber('maxElevation', maxElevation, minElevation, QUARTER_TURN);
    const target = options.target === undefined ? pointAhead(checkView(view)) : checkVec3('target', options.target);
    super(view, element, options, [LEFT, RIGHT, UP, DOWN, IN, OUT].flat());
    this.target = target;
    this.retargeted = options.target !== undefined;
    this.distances = [minDistance, Math.min(maxDistance, FURTHEST)];
    this.elevations = [minElevation, maxElevation];
  }

  getTarget(): Vec3 {
    return [...this.target];
  }

  setTarget(point: ArrayLike<number>): void {
    this.target = checkVec3('point', point);
    this.retargeted = true;
  }

  fit(nodes: Subtrees | null, options: FitViewOptions = {}): void {
    const { view } = this;
    const { up = this.up } = checkObject('options', options);
    // Until its first frame, a view does not know the shape of its picture.
    const { clientWidth, clientHeight } = this.gestures.element;
    const { width, height } = view.viewpoint();
    const wanted = Math.round((height * clientWidth) / clientHeight);
    if (wanted > 0 && wanted < Infinity && Math.abs(wanted - width) > 1) suggestViewport(view.culler, wanted, height);
    const target = fitView(view, nodes, { ...options, up });
    if (!target) return;
    this.stop();
    this.setTarget(target);
  }

  protected readKeys(seconds: number): void {
    const { gestures } = this;
    const { pending, aim, shift } = gestures;
    // An arrow moves the camera its way, which is a drag the other way.
    pending[shift ? 'slideX' : 'turnX'] += gestures.axis(LEFT, RIGHT) * KEY_DRAG_PER_SECOND * seconds;
    pending[shift ? 'slideY' : 'turnY'] += gestures.axis(UP, DOWN) * KEY_DRAG_PER_SECOND * seconds;
    const zoom = gestures.axis(IN, OUT);
    if (zoom === 0) return;
    pending.zoom += zoom * KEY_ZOOM_PER_SECOND * seconds;
    aim.x = aim.y = 0.5;
  }

  protected steer(motion: Readonly<Motion>): boolean {
    if (isStill(motion) && !this.retargeted) return false;
    const eye = this.view.viewpoint();
    const { aim } = this.gestures;
    const offset = subtract(eye.position, this.target);
    const distance = length(offset);
    const back = distance > 0 ? scaled(offset, 1 / distance) : eye.back;
    const turn: [number, number] = [-motion.turnX * RADIANS_PER_HEIGHT, motion.turnY * RADIANS_PER_HEIGHT];
    const frame = turned(back, eye.right, this.up, turn, this.elevations);

    // `size` is what zooming changes. The window, times `depth`, is what the picture shows in the target's plane.
    const tall = eye.maxY - eye.minY;
    const size = eye.orthographic ? tall : distance;
    const newSize = clamp(size * Math.exp(-motion.zoom), ...this.distances);
    const depth = eye.orthographic ? 1 : distance;
    const newDepth = eye.orthographic ? newSize / size : newSize;
    // The point under the hand stays there, as it slides and as it zooms.
    const shrink = motion.zoom === 0 ? 0 : depth - newDepth;
    const x = (eye.minX + aim.x * (eye.maxX - eye.minX)) * shrink - motion.slideX * tall * newDepth;
    const y = (eye.maxY - aim.y * tall) * shrink + motion.slideY * tall * newDepth;
    const target = addScaled(addScaled(this.target, frame[0], x), frame[1], y);

    const position = addScaled(target, frame[2], eye.orthographic ? distance : newSize);
    const height = eye.orthographic && newSize !== size ? newSize : undefined;
    moveCamera(this.view, position, quaternionFromFrame(frame), height);
    this.target = target;
    this.retargeted = false;
    return true;
  }
}

function pointAhead(view: View): Vec3 {
  const { position, back } = view.viewpoint();
  const ahead = dot(position, back);
  return addScaled(position, back, ahead > 0 ? -ahead : -1);
}
