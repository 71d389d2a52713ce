// Earth-centred coordinates on the WGS 84 ellipsoid: +Z through the north pole, and +X through longitude 0.
import { type Affine, multiplyAffines } from '../../base/affine.ts';
import type { Frame } from '../../base/rotation.ts';
import { addScaled, cross, dot, length, normalized, type Vec3 } from '../../base/vectors.ts';
import { Volume } from '../volume.ts';

const RADIUS = 6378137;
const FLATTENING = 1 / 298.257223563;
const ECCENTRICITY_SQUARED = FLATTENING * (2 - FLATTENING);
/** A tileset whose centre is within this of the equator's radius is taken to lie on the Earth. */
const SURFACE_BAND = 200_000;
/** In radians. The box of a wide region is padded by a hundredth of the Earth's radius. */
const SAMPLE_STEP = 0.2;

export const Z_UP_FROM_Y_UP: Affine = [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0];
const Y_UP_FROM_Z_UP: Affine = [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0];

function pointAt(longitude: number, latitude: number, height: number): Vec3 {
  const sine = Math.sin(latitude);
  const normal = RADIUS / Math.sqrt(1 - ECCENTRICITY_SQUARED * sine * sine);
  const across = (normal + height) * Math.cos(latitude);
  const z = (normal * (1 - ECCENTRICITY_SQUARED) + height) * sine;
  return [across * Math.cos(longitude), across * Math.sin(longitude), z];
}

export function eastNorthUp([x, y, z]: Vec3): Frame {
  const up = x === 0 && y === 0 ? ([0, 0, z < 0 ? -1 : 1] as Vec3) : normalized([x, y, z / (1 - ECCENTRICITY_SQUARED)]);
  const east: Vec3 = x === 0 && y === 0 ? [0, 1, 0] : normalized([-y, x, 0]);
  return [east, cross(up, east), up];
}

/** Turns +Z up into +Y up. Given a centre on the Earth, it first takes the ground below that to the origin, and levels it. */
export function sceneFromTileset(centre: Vec3 | null): Affine {
  if (!centre || Math.abs(length(centre) - RADIUS) > SURFACE_BAND) return Y_UP_FROM_Z_UP;
  const frame = eastNorthUp(centre);
  const [x, y, z] = frame[2];
  const ground = pointAt(Math.atan2(y, x), Math.asin(z), 0);
  const height = dot(addScaled(centre, ground, -1), frame[2]);
  const origin = addScaled(centre, frame[2], -height);
  return multiplyAffines(
    Y_UP_FROM_Z_UP,
    frame.flatMap((axis) => [...axis, -dot(axis, origin)]),
  );
}

/** A region's width. One whose east is below its west crosses the antimeridian. */
export const widthOf = ([west, , east]: readonly number[]): number =>
  east < west ? east - west + 2 * Math.PI : east - west;

/** A box around west, south, east, north, least height and greatest height: around samples, and the bulge between them. */
export function regionVolume(region: readonly number[]): Volume {
  const [west, south, , north, low, high] = region;
  const [width, span] = [widthOf(region), north - south].map((angle) => Math.max(-7, Math.min(angle, 7)));
  const frame = eastNorthUp(pointAt(west + width / 2, south + span / 2, 0));
  const [columns, rows] = [width, span].map((angle) => Math.max(2, Math.ceil(Math.abs(angle) / SAMPLE_STEP)));
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  for (let column = 0; column <= columns; column++) {
    for (let row = 0; row <= rows; row++) {
      for (const height of [low, high]) {
        const point = pointAt(west + (width * column) / columns, south + (span * row) / rows, height);
        frame.forEach((axis, i) => {
          min[i] = Math.min(min[i], dot(axis, point));
          max[i] = Math.max(max[i], dot(axis, point));
        });
      }
    }
  }
  // An arc strays from its chord by r · angle² / 8. No meridian's radius of curvature is 1% above the equator's.
  const bulge = ((1.01 * RADIUS + Math.max(high, 0)) * ((width / columns) ** 2 + (span / rows) ** 2)) / 8;
  const centre = frame.reduce<Vec3>((sum, axis, i) => addScaled(sum, axis, (min[i] + max[i]) / 2), [0, 0, 0]);
  return new Volume(centre, frame, min.map((least, i) => (max[i] - least) / 2 + bulge) as Vec3);
}
