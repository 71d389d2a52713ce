import { checkChoice, checkLayers, checkObject, checkPositive, checkVec3 } from '../../base/arguments.ts';
import type { Vec3 } from '../../base/vectors.ts';

/** A volume around a node's origin, which moves, turns and scales with the node. `queryTrigger` lists what is in it. */
export interface TriggerOptions {
  /** Default: `'box'`. */
  shape?: 'box' | 'sphere';
  /** Of a box. Default: 1 on each axis. */
  size?: ArrayLike<number>;
  /** Of a sphere, which takes the node's largest scale. Default: 0.5. */
  radius?: number;
  /** It notices the nodes that share one of these layers. Default: all 32. */
  layers?: number;
}

/** A trigger with every default filled in. */
export interface Trigger extends Readonly<Required<TriggerOptions>> {
  readonly size: Readonly<Vec3>;
}

export function makeTrigger(options: TriggerOptions = {}): Trigger {
  const { shape = 'box', size = [1, 1, 1], radius = 0.5, layers = -1 } = checkObject('trigger', options);
  return {
    shape: checkChoice('shape', shape, ['box', 'sphere']),
    size: Object.freeze(checkVec3('size', size).map((side, axis) => checkPositive(`size[${axis}]`, side)) as Vec3),
    radius: checkPositive('radius', radius),
    layers: checkLayers('layers', layers),
  };
}
