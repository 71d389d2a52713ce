import type { Vec3 } from 'helio-scene';
import type { CameraState } from 'helio-scene/debug';
import {
  type Axes,
  addScaled,
  axesOfTurn,
  dot,
  normalized,
  scaled,
  subtract,
  type Vec2,
  type Vector,
} from './space.ts';

export interface Sight {
  origin: Vec3;
  /** Of length 1. */
  direction: Vec3;
}

/** A camera over a rectangle of the page: world space to CSS pixels from its top left corner, and back. */
export class Lens {
  readonly camera: CameraState;
  readonly width: number;
  readonly height: number;
  /** Right, up and back. */
  readonly frame: Axes;
  readonly orthographic: boolean;
  /** The picture's size and its top left corner in view space: at depth 1, or at every depth if orthographic. */
  private readonly wide: number;
  private readonly tall: number;
  private readonly left: number;
  private readonly top: number;

  constructor(camera: CameraState, width: number, height: number) {
    this.camera = camera;
    this.width = width;
    this.height = height;
    this.frame = axesOfTurn(camera.quaternion);
    this.orthographic = camera.projection === 'orthographic';
    this.tall = camera.projection === 'orthographic' ? camera.height : 2 * Math.tan(camera.fovY / 2);
    this.wide = this.tall * camera.aspect;
    this.left = (camera.shift[0] - 0.5) * this.wide;
    this.top = (camera.shift[1] + 0.5) * this.tall;
  }

  /** How far in front of the camera the point is. */
  depthOf(point: Vector): number {
    return -dot(subtract(point, this.camera.position), this.frame[2]);
  }

  /** Null behind a perspective camera. */
  project(point: Vector): Vec2 | null {
    const [x, y, w] = this.homogeneous(subtract(point, this.camera.position), 1);
    return w > 0 ? [x / w, y / w] : null;
  }

  /** Pixels times w, and w, of a point from the eye (`weight` 1) or of a direction (0). It is linear, so lines clip in it. */
  homogeneous(fromEye: Vector, weight: number): Vec3 {
    const [right, up, back] = this.frame;
    const w = this.orthographic ? weight : -dot(fromEye, back);
    return [
      ((dot(fromEye, right) - this.left * w) / this.wide) * this.width,
      ((this.top * w - dot(fromEye, up)) / this.tall) * this.height,
      w,
    ];
  }

  /** The world length that one pixel spans at a point. */
  unitsPerPixel(point: Vector): number {
    return (this.tall / this.height) * (this.orthographic ? 1 : this.depthOf(point));
  }

  /** The unit direction in which the viewer is, from a point. */
  towardsEye(point: Vector): Vec3 {
    return this.orthographic ? this.frame[2] : normalized(subtract(this.camera.position, point));
  }

  /** The point of the world at a pixel and a depth. */
  unproject([x, y]: Vec2, depth: number): Vec3 {
    const [right, up, back] = this.frame;
    const spread = this.orthographic ? 1 : depth;
    const across = scaled(right, (this.left + (x / this.width) * this.wide) * spread);
    const offset = addScaled(across, up, (this.top - (y / this.height) * this.tall) * spread);
    return addScaled(this.camera.position, addScaled(offset, back, -depth), 1);
  }

  sightThrough([x, y]: Vec2): Sight {
    const [right, up, back] = this.frame;
    const across = scaled(right, this.left + (x / this.width) * this.wide);
    const offset = addScaled(across, up, this.top - (y / this.height) * this.tall);
    const { position } = this.camera;
    return this.orthographic
      ? { origin: addScaled(position, offset, 1), direction: scaled(back, -1) }
      : { origin: position, direction: normalized(subtract(offset, back)) };
  }

  /** A pixel of the page as one of the view's viewport, which `view.pick` counts in. */
  toViewport([x, y]: Vec2): Vec2 {
    const { viewport } = this.camera;
    return [(x / this.width) * viewport[0], (y / this.height) * viewport[1]];
  }
}
