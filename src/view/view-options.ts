import { checkLayers, checkNumber, checkObject, checkPositive } from '../base/arguments.ts';

/** What a view sees, and in how much detail. */
export interface ViewOptions {
  /** The view sees nodes and lights that have one of these 32 layers. Default: all. */
  layers?: number;
  /** Nodes whose bounding sphere spans fewer pixels are culled. Default: 0, which culls none. */
  minPixelSize?: number;
  /** Quality: a LOD level is good enough while its error is within `1 / lodBias` pixels. Default: 1. */
  lodBias?: number;
  /** A level that is being drawn stays until its error is this share over the tolerance. Default: 0.2. */
  lodHysteresis?: number;
  /** Multiplies `lodBias` in shadow passes. Default: 1. */
  shadowLodBias?: number;
  /** A directional light's shadow pass covers the view up to this depth. Default: `Infinity`, the far plane. */
  shadowDistance?: number;
}

export type ViewSettings = Readonly<Required<ViewOptions>>;

export function makeViewSettings(options: ViewOptions = {}): ViewSettings {
  const { layers = -1, minPixelSize = 0, lodBias = 1, lodHysteresis = 0.2 } = checkObject('options', options);
  const { shadowLodBias = 1, shadowDistance = Infinity } = options;
  return Object.freeze({
    layers: checkLayers('layers', layers),
    minPixelSize: checkNumber('minPixelSize', minPixelSize, 0),
    lodBias: checkPositive('lodBias', lodBias),
    lodHysteresis: checkNumber('lodHysteresis', lodHysteresis, 0),
    shadowLodBias: checkPositive('shadowLodBias', shadowLodBias),
    shadowDistance: shadowDistance === Infinity ? shadowDistance : checkPositive('shadowDistance', shadowDistance),
  });
}
