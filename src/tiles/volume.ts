import { type Affine, largestScale, mapPoint, mapVector } from '../base/affine.ts';
import { type Frame, frameFromAxes } from '../base/rotation.ts';
import { addScaled, type Bounds, dot, scaled, subtract, type Vec3 } from '../base/vectors.ts';

const AXES: Frame = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** A turned box, grown by a radius. One shape serves for boxes, spheres and regions of the Earth. */
export class Volume {
  readonly centre: Vec3;
  readonly frame: Frame;
  /** Half the box's size along each axis of the frame. */
  readonly half: Vec3;
  readonly radius: number;

  constructor(centre: Vec3, frame: Frame, half: Vec3, radius = 0) {
    this.centre = centre;
    this.frame = frame;
    this.half = half;
    this.radius = radius;
  }

  static fromBounds({ min, max }: Bounds): Volume {
    const half = scaled(subtract(max, min), 0.5);
    return new Volume(addScaled(min, half, 1), AXES, half);
  }

  /** From a centre and three half axes, which may be zero or sheared, under a map. */
  static fromBox(box: readonly number[], map: Affine): Volume {
    const [x, y, z] = [3, 6, 9].map((at) => mapVector(map, box.slice(at, at + 3)));
    const frame = frameFromAxes(x, y, z);
    const half = frame.map((axis) => Math.abs(dot(axis, x)) + Math.abs(dot(axis, y)) + Math.abs(dot(axis, z)));
    return new Volume(mapPoint(map, box), frame, half as Vec3);
  }

  /** From a centre and a radius, under a map. */
  static fromSphere(sphere: readonly number[], map: Affine): Volume {
    return new Volume(mapPoint(map, sphere), AXES, [0, 0, 0], Math.abs(sphere[3]) * largestScale(map, 0));
  }

  /** 0 inside. */
  distanceTo(point: ArrayLike<number>): number {
    const { centre, frame, half } = this;
    const x = point[0] - centre[0];
    const y = point[1] - centre[1];
    const z = point[2] - centre[2];
    let squared = 0;
    for (let i = 0; i < 3; i++) {
      const outside = Math.abs(x * frame[i][0] + y * frame[i][1] + z * frame[i][2]) - half[i];
      if (outside > 0) squared += outside * outside;
    }
    return Math.max(0, Math.sqrt(squared) - this.radius);
  }

  /** How far the volume reaches from its centre along a unit vector. */
  reachAlong(direction: ArrayLike<number>): number {
    const { frame, half } = this;
    let reach = this.radius;
    for (let i = 0; i < 3; i++) reach += half[i] * Math.abs(dot(frame[i], direction));
    return reach;
  }

  /** The box around the volume under a map. */
  boundsUnder(map: Affine): Bounds {
    const centre = mapPoint(map, this.centre);
    const reach = [0, 4, 8].map((at) => {
      const row = [map[at], map[at + 1], map[at + 2]];
      const size = Math.hypot(...row);
      return size && size * this.reachAlong(scaled(row, 1 / size));
    });
    return { min: subtract(centre, reach), max: addScaled(centre, reach, 1) };
  }
}
