import { type Affine, largestScale, mapPoint, mapVector } from '../base/affine.ts';
import { type Frame, frameFromAxes } from '../base/rotation.ts';
import { addScaled, type Bounds, dot, scaled, subtract, type Vec3 } from '../base/vectors.ts';
import type { Planes } from '../spatial/planes.ts';

const AXES: Frame = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** A turned box, grown by a radius. One shape serves for boxes, spheres and regions of the Earth. */
export class Volume {
  //   0      3        7        11       15
  //  | centre | axis, h | axis, h | axis, h | radius |     An axis has length 1, and h is half the box's size along it.
  private readonly values: Float64Array;

  constructor(centre: Vec3, frame: Frame, half: Vec3, radius = 0) {
    this.values = Float64Array.of(...centre, ...frame[0], half[0], ...frame[1], half[1], ...frame[2], half[2], radius);
  }

  get centre(): Vec3 {
    return [this.values[0], this.values[1], this.values[2]];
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
    const { values } = this;
    const x = point[0] - values[0];
    const y = point[1] - values[1];
    const z = point[2] - values[2];
    let squared = 0;
    for (let at = 3; at < 15; at += 4) {
      const outside = Math.abs(x * values[at] + y * values[at + 1] + z * values[at + 2]) - values[at + 3];
      if (outside > 0) squared += outside * outside;
    }
    return Math.max(0, Math.sqrt(squared) - values[15]);
  }

  /** Whether no one plane has all of the volume outside. */
  touches({ count, values: planes }: Planes): boolean {
    const { values } = this;
    for (let at = 0; at < count * 4; at += 4) {
      const depth = planes[at] * values[0] + planes[at + 1] * values[1] + planes[at + 2] * values[2] + planes[at + 3];
      if (depth < 0 && depth < -this.reachAlong(planes[at], planes[at + 1], planes[at + 2])) return false;
    }
    return true;
  }

  /** The box around the volume under a map. */
  boundsUnder(map: Affine): Bounds {
    const centre = mapPoint(map, this.centre);
    const reach = [0, 4, 8].map((at) => {
      const row = [map[at], map[at + 1], map[at + 2]];
      const size = Math.hypot(...row);
      return size && size * this.reachAlong(...scaled(row, 1 / size));
    });
    return { min: subtract(centre, reach), max: addScaled(centre, reach, 1) };
  }

  /** How far the volume reaches from its centre along a unit vector. */
  private reachAlong(x: number, y: number, z: number): number {
    const { values } = this;
    let reach = values[15];
    for (let at = 3; at < 15; at += 4) {
      reach += values[at + 3] * Math.abs(x * values[at] + y * values[at + 1] + z * values[at + 2]);
    }
    return reach;
  }
}
