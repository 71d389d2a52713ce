import { checkInteger, checkObject, checkPositive } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';

/** A point from which a renderer captures the scene, for the reflections of what is near. */
export interface ProbeOptions {
  /** How far from the probe its reflections apply, in world units. Default: 10. */
  range?: number;
  /** The pixels along a side of each captured face: a power of two from 16 to 2048. Default: 128. */
  resolution?: number;
  /** What is nearer is left out of the capture. Default: 0.1. */
  near?: number;
  /** What is further is left out of the capture. Default: `Infinity`. */
  far?: number;
}

/** A probe with every default filled in. */
export type Probe = Readonly<Required<ProbeOptions>>;

export function makeProbe(options: ProbeOptions = {}): Probe {
  const { range = 10, resolution = 128, near = 0.1, far = Infinity } = checkObject('probe', options);
  if (checkInteger('resolution', resolution, 16, 2048) & (resolution - 1)) {
    throw invalid('resolution', 'a power of two', resolution);
  }
  checkPositive('near', near);
  if (typeof far !== 'number' || !(far > near)) throw invalid('far', `beyond near (${near})`, far);
  return { range: checkPositive('range', range), resolution, near, far };
}
