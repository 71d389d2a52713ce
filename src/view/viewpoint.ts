import { addScaled, dot, length, scaled, subtract, type Vec3 } from '../base/vectors.ts';
import { type Camera, makeCamera } from '../graph/components/camera.ts';
import type { RigidPose } from '../graph/world-space.ts';
import type { Planes } from '../spatial/planes.ts';
import type { Ray } from '../spatial/queries/ray.ts';
import type { Eye } from './render-feed.ts';

/** In the order in which `Viewpoint.frustum` lists them. An infinite far plane is left out. */
export const PLANE_NAMES = ['left', 'right', 'bottom', 'top', 'near', 'far'] as const;

/** A place in the picture, in pixels from its top left corner. */
export interface Pixel {
  /** To the right of the left edge. */
  x: number;
  /** Below the top edge. */
  y: number;
  /** How far in front of the camera the point is, along its axis. */
  depth: number;
}

/** A camera's pose and lens over a viewport, and the geometry that follows from them. */
export class Viewpoint implements Eye {
  readonly position = new Float64Array(3);
  readonly right = new Float64Array([1, 0, 0]);
  readonly up = new Float64Array([0, 1, 0]);
  readonly back = new Float64Array([0, 0, 1]);
  orthographic = false;
  minX = -0.5;
  maxX = 0.5;
  minY = -0.5;
  maxY = 0.5;
  near = 0.5;
  far = Infinity;
  width = 1;
  height = 1;
  cuts: Eye['cuts'] = null;
  /** Where each of a frustum's planes lies along its axis, in the order of `PLANE_NAMES`. */
  readonly window = new Float64Array(6);

  constructor() {
    this.setLens(makeCamera(), 1, 1);
  }

  setPose({ position, frame }: RigidPose): void {
    for (let axis = 0; axis < 3; axis++) {
      this.position[axis] = position[axis];
      this.right[axis] = frame[0][axis];
      this.up[axis] = frame[1][axis];
      this.back[axis] = frame[2][axis];
    }
  }

  setLens(camera: Camera, width: number, height: number): void {
    const tall = camera.projection === 'orthographic' ? camera.height : 2 * Math.tan(camera.fovY / 2);
    // With `??`, the quotient would be boxed.
    const wide = camera.aspect === null ? tall * (width / height) : tall * camera.aspect;
    this.orthographic = camera.projection === 'orthographic';
    this.minX = (camera.shift[0] - 0.5) * wide;
    this.maxX = (camera.shift[0] + 0.5) * wide;
    this.minY = (camera.shift[1] - 0.5) * tall;
    this.maxY = (camera.shift[1] + 0.5) * tall;
    this.near = camera.near;
    this.far = camera.far;
    this.width = width;
    this.height = height;
  }

  /** The whole picture's volume, out to the `far` of `reach` if that is nearer than its own. */
  frustum(out: Planes, reach: { readonly far: number } = this): Planes {
    const { window } = this;
    window[0] = this.minX;
    window[1] = this.maxX;
    window[2] = this.minY;
    window[3] = this.maxY;
    window[4] = this.near;
    window[5] = Math.min(reach.far, this.far);
    return this.frustumOfWindow(out);
  }

  rayThrough(x: number, y: number): Required<Ray> & { origin: Vec3; direction: Vec3 } {
    const { position, back, near, far } = this;
    const offset = addScaled(scaled(this.right, this.xAt(x)), this.up, this.yAt(y));
    const pixel = (this.maxY - this.minY) / this.height;
    if (this.orthographic) {
      // A near plane behind the camera is where the ray has to start.
      const start = Math.min(near, 0);
      const origin = addScaled(addScaled(position, offset, 1), back, -start);
      const direction = subtract([0, 0, 0], back);
      return { origin, direction, near: near - start, far: far - start, pixelSize: { base: pixel, slope: 0 } };
    }
    const toWindow = subtract(offset, back);
    const stretch = length(toWindow);
    return {
      origin: [position[0], position[1], position[2]],
      direction: scaled(toWindow, 1 / stretch),
      near: near * stretch,
      far: far * stretch,
      pixelSize: { base: 0, slope: pixel / stretch },
    };
  }

  pixelOf(point: Vec3): Pixel | null {
    const offset = subtract(point, this.position);
    const depth = -dot(offset, this.back);
    if (!this.orthographic && depth <= 0) return null;
    const divisor = this.orthographic ? 1 : depth;
    return {
      x: ((dot(offset, this.right) / divisor - this.minX) / (this.maxX - this.minX)) * this.width,
      y: ((this.maxY - dot(offset, this.up) / divisor) / (this.maxY - this.minY)) * this.height,
      depth,
    };
  }

  xAt(pixel: number): number {
    return this.minX + (pixel / this.width) * (this.maxX - this.minX);
  }

  yAt(pixel: number): number {
    return this.maxY - (pixel / this.height) * (this.maxY - this.minY);
  }

  frustumOfWindow(out: Planes): Planes {
    const { position, right, up, back, window } = this;
    const { values } = out;
    out.count = 0;
    for (let plane = 0; plane < 5 || (plane === 5 && window[5] < Infinity); plane++) {
      const inwards = plane % 2 === 0 ? 1 : -1;
      const limit = window[plane] * inwards;
      const isSlanted = plane < 4 && !this.orthographic;
      const across = plane < 4 ? inwards : 0;
      const along = isSlanted ? limit : across - inwards;
      const side = plane < 2 ? right : up;
      let offset = 0;
      for (let axis = 0; axis < 3; axis++) {
        values[plane * 4 + axis] = across * side[axis] + along * back[axis];
        offset += values[plane * 4 + axis] * position[axis];
      }
      values[plane * 4 + 3] = (isSlanted ? 0 : -limit) - offset;
      out.addWritten();
    }
    return out;
  }
}

/** The volume behind a rectangle of pixels. */
export function frustumOfRect(
  eye: Viewpoint,
  out: Planes,
  left: number,
  top: number,
  right: number,
  bottom: number,
): Planes {
  eye.window.set([eye.xAt(left), eye.xAt(right), eye.yAt(bottom), eye.yAt(top), eye.near, eye.far]);
  return eye.frustumOfWindow(out);
}

/** How many pixels one unit covers, at a distance. Distance, unlike depth, does not change when the camera turns. */
export function pixelsPerUnit(eye: Viewpoint, distance: number): number {
  const atOne = eye.height / (eye.maxY - eye.minY);
  return eye.orthographic ? atOne : atOne / Math.max(distance, eye.near);
}
