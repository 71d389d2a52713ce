import {
  checkBoolean,
  checkChoice,
  checkLayers,
  checkNumber,
  checkObject,
  checkPositive,
  checkRgb,
} from '../../base/arguments.ts';
import type { Vec3 } from '../../base/vectors.ts';

/** A light as glTF has them. It shines along its node's −Z, and no scale changes its range or cone. */
export interface LightOptions {
  /** A sun, a bulb or a cone. */
  type: 'directional' | 'point' | 'spot';
  /** Linear. Default: white. */
  color?: ArrayLike<number>;
  /** Lux for a directional light, candela for the others. Default: 1. */
  intensity?: number;
  /** How far a point or spot reaches, in world units. Default: `Infinity`, which puts it in every light list. */
  range?: number;
  /** From a spot's axis to where it starts to fade, in radians. Default: 0. */
  innerAngle?: number;
  /** From a spot's axis to its edge, up to π/2. Default: π/4. */
  outerAngle?: number;
  /** Gives the light a shadow pass in each view that lists it. Default: false. */
  castShadow?: boolean;
  /** The light is listed by views that have one of these layers. Default: all 32. */
  layers?: number;
}

/** A light with every default filled in. */
export interface Light extends Readonly<Required<LightOptions>> {
  readonly color: Readonly<Vec3>;
}

export function makeLight(options: LightOptions): Light {
  const { type, color = [1, 1, 1], intensity = 1, range = Infinity } = checkObject('light', options);
  const { innerAngle = 0, outerAngle = Math.PI / 4, castShadow = false, layers = -1 } = options;
  // A float rounds π/2 up.
  checkNumber('outerAngle', checkPositive('outerAngle', outerAngle), 0, Math.fround(Math.PI / 2));
  return {
    type: checkChoice('type', type, ['directional', 'point', 'spot']),
    color: Object.freeze(checkRgb('color', color)),
    intensity: checkNumber('intensity', intensity, 0),
    range: range === Infinity ? range : checkPositive('range', range),
    innerAngle: checkNumber('innerAngle', innerAngle, 0, outerAngle),
    outerAngle,
    castShadow: checkBoolean('castShadow', castShadow),
    layers: checkLayers('layers', layers),
  };
}
