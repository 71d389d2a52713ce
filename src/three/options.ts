import type { Material } from 'three';
import { checkFunction, checkInteger, checkObject } from '../base/arguments.ts';

/** For `toThree`. */
export interface ToThreeOptions {
  /**
   * Whether to draw the nodes of a material as instances, which are not sorted by depth. It is asked in each pass, and
   * `undefined` leaves the choice to the bridge.
   */
  instancing?: (material: Material) => boolean | undefined;
  /** How many of the scene's own lights shine at once, of each type. 0 leaves the lighting to you. Default: 8. */
  maxLights?: number;
  /** How many of those cast a shadow, of each type. Default: 2. */
  maxShadowLights?: number;
  /** The side of their shadow maps, in texels; a point light's faces have half of it. Default: 1024. */
  shadowMapSize?: number;
}

export type BridgeSettings = Readonly<Required<ToThreeOptions>>;

export function makeBridgeSettings(options: ToThreeOptions): BridgeSettings {
  const { instancing = () => undefined, maxLights = 8, maxShadowLights = 2 } = checkObject('options', options);
  return {
    instancing: checkFunction('instancing', instancing),
    maxLights: checkInteger('maxLights', maxLights, 0),
    maxShadowLights: checkInteger('maxShadowLights', maxShadowLights, 0),
    shadowMapSize: checkInteger('shadowMapSize', options.shadowMapSize ?? 1024, 2),
  };
}
