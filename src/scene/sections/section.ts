import { checkBoolean, checkChoice, checkColor, checkObject, checkPositive, checkVec3 } from '../../base/arguments.ts';
import type { Color, Vec3 } from '../../base/vectors.ts';

/** Cuts every mesh of the scene. It moves, turns and scales with its node, and is off while that is hidden or disabled. */
export interface SectionOptions {
  /** A plane passes through the node's origin, and cuts away its +Z side. A box keeps its inside. Default: `'plane'`. */
  shape?: 'plane' | 'box';
  /** Of a box, about the node's origin. Default: 1 on each axis. */
  size?: ArrayLike<number>;
  /** Closes the solids that it cuts open. Default: true. */
  cap?: boolean;
  /** Linear. The cap of a blended part keeps that part's alpha. Default: null, which gives each cap the colour of its part. */
  capColor?: ArrayLike<number> | null;
  /** Draws a dark line around each cap, which tells neighbours of one colour apart. Default: true. */
  outline?: boolean;
}

/** A section with every default filled in. */
export interface Section extends Readonly<Required<SectionOptions>> {
  readonly size: Readonly<Vec3>;
  readonly capColor: Readonly<Color> | null;
}

export function makeSection(options: SectionOptions = {}): Section {
  const { shape = 'plane', size = [1, 1, 1], cap = true, capColor, outline = true } = checkObject('section', options);
  return {
    shape: checkChoice('shape', shape, ['plane', 'box']),
    size: Object.freeze(checkVec3('size', size).map((side, axis) => checkPositive(`size[${axis}]`, side)) as Vec3),
    cap: checkBoolean('cap', cap),
    capColor: capColor == null ? null : Object.freeze(checkColor('capColor', capColor)),
    outline: checkBoolean('outline', outline),
  };
}
