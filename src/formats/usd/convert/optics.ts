// Cameras and lights. A node's scale changes neither, so their sizes are brought to metres here.
import type { CameraOptions } from '../../../graph/components/camera.ts';
import type { LightOptions } from '../../../graph/components/light.ts';
import type { Prim } from '../compose/prim.ts';
import { isNumbers } from '../layer/layer.ts';
import { radians, type Timed } from './transform.ts';

/** Gives an attribute's numbers at one time, or else its default. */
type Read = (name: string, ...blank: number[]) => number[];

/** Apertures are in tenths of the stage's unit. */
const APERTURE_UNIT = 0.1;
const RIGHT_ANGLE = Math.PI / 2;

/** Something worked out from a prim's attributes, which changes when any of them does. */
function timed<T>(prim: Prim, prefixes: readonly string[], make: (read: Read) => T): Timed<T> {
  const times = new Set<number>();
  const at = (time: number) =>
    make((name, ...blank) => {
      const attribute = prefixes.map((prefix) => prim.attribute(prefix + name)).find(Boolean);
      for (const each of isListed ? [] : (attribute?.times ?? [])) times.add(each);
      const value = attribute?.at(time);
      const given = isNumbers(value) ? value : [typeof value === 'boolean' ? Number(value) : value];
      return blank.map((part, i) => (Number.isFinite(given[i]) ? (given[i] as number) : part));
    });
  let isListed = false;
  at(0);
  isListed = true;
  return { times: [...times], at };
}

export function readCamera(prim: Prim, metersPerUnit: number): Timed<CameraOptions> {
  const isOrthographic = prim.token('projection') === 'orthographic';
  if (prim.numbers('clippingPlanes')?.length) prim.warn("a camera's extra clipping planes are left out");
  return timed(prim, [''], (read) => {
    const [[width], [height]] = [read('horizontalAperture', 20.955), read('verticalAperture', 15.2908)];
    const shift = [read('horizontalApertureOffset', 0)[0] / width, read('verticalApertureOffset', 0)[0] / height];
    const [near, far] = read('clippingRange', 1, 1e6).map((distance) => distance * metersPerUnit);
    const lens = { aspect: width / height, shift, near, far };
    if (isOrthographic) return { ...lens, projection: 'orthographic', height: height * APERTURE_UNIT * metersPerUnit };
    return { ...lens, fovY: 2 * Math.atan(height / 2 / read('focalLength', 50)[0]) };
  });
}

export const isLight = ({ type }: Prim): boolean => /^(Distant|Sphere|Disk|Rect|Cylinder)Light$/.test(type);

/**
 * USD gives a light a shape and a luminance. It becomes the punctual light that is as bright from straight ahead.
 * `scale` takes the prim's lengths to metres.
 */
export function readLight(prim: Prim, scale: number, metersPerUnit: number): Timed<LightOptions> {
  if (prim.flag('inputs:enableColorTemperature')) prim.warn("a light's colour temperature is left out");
  if (prim.attribute('inputs:texture:file') ?? prim.attribute('inputs:shaping:ies:file')) {
    prim.warn("a light's texture or profile is left out");
  }
  // Before 2021 the inputs had no prefix.
  return timed(prim, ['inputs:', ''], (read) => {
    const isDistant = prim.type === 'DistantLight';
    const brightness = Math.max(read('intensity', isDistant ? 50000 : 1)[0], 0) * 2 ** read('exposure', 0)[0];
    const color = read('color', 1, 1, 1).map((part) => Math.max(part, 0));
    const [isNormalized] = read('normalize', 0);
    if (isDistant) {
      const reach = Math.min(radians(read('angle', 0.53)[0]) / 2, RIGHT_ANGLE);
      const size = isNormalized || reach <= 0 ? 1 : Math.PI * Math.sin(reach) ** 2;
      return { type: 'directional', color, intensity: brightness * size };
    }
    const [seen, share] = faceOf(prim.type, read);
    const intensity = brightness * (isNormalized ? share * metersPerUnit ** 2 : seen * scale ** 2);
    const [cone] = read('shaping:cone:angle', prim.names('apiSchemas').includes('ShapingAPI') ? 90 : 180);
    const outerAngle = Math.min(Math.max(radians(cone), 1e-3), RIGHT_ANGLE);
    const isFlat = share === 1;
    if (cone > 90 && !isFlat) return { type: 'point', color, intensity };
    // A flat light fades from its axis to its edge.
    const softness = cone >= 90 && isFlat ? 1 : Math.min(Math.max(read('shaping:cone:softness', 0)[0], 0), 1);
    return { type: 'spot', color, intensity, outerAngle, innerAngle: outerAngle * (1 - softness) };
  });
}

/** The area of a light that is seen from straight ahead, and what share of its surface that is. */
function faceOf(type: string, read: Read): [seen: number, share: number] {
  if (type === 'RectLight') return [Math.abs(read('width', 1)[0] * read('height', 1)[0]), 1];
  const [radius] = read('radius', 0.5);
  if (type === 'CylinderLight') return [Math.abs(2 * radius * read('length', 1)[0]), 1 / Math.PI];
  return [Math.PI * radius ** 2, type === 'DiskLight' ? 1 : 1 / 4];
}
