import { checkChoice, checkNumber, checkNumbers, checkObject, checkPositive, isList } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type { Vec2 } from '../../base/vectors.ts';

interface LensOptions {
  /** Width over height. Default: the viewport's. */
  aspect?: number | null;
  /** Moves the picture off the camera's axis, right and up, in widths and heights of the picture. Default: 0, 0. */
  shift?: ArrayLike<number>;
}

/** A camera in whose picture things shrink with distance. */
export interface PerspectiveOptions extends LensOptions {
  /** Default: `'perspective'`. */
  projection?: 'perspective';
  /** From the bottom of the picture to its top, in radians, under π. Default: 60°. */
  fovY?: number;
  /** The depth of the near plane, above 0. Default: 0.1. */
  near?: number;
  /** The depth of the far plane. Default: `Infinity`. */
  far?: number;
}

/** A camera whose lines of sight are parallel. */
export interface OrthographicOptions extends LensOptions {
  /** Must be given, as the default is a perspective. */
  projection: 'orthographic';
  /** Of the whole picture, in world units. */
  height: number;
  /** The depth of the near plane, which may be negative. Default: 0. */
  near?: number;
  /** The depth of the far plane, which must be finite. Default: 10,000. */
  far?: number;
}

/** A camera looks down −Z, with +Y up. */
export type CameraOptions = PerspectiveOptions | OrthographicOptions;

/** A camera with every default filled in. */
export type Camera = {
  /** Width over height; null for the viewport's. */
  readonly aspect: number | null;
  /** Off the camera's axis, right and up, in widths and heights of the picture. */
  readonly shift: Readonly<Vec2>;
  /** The depth of the near plane. */
  readonly near: number;
  /** The depth of the far plane; it may be `Infinity` in a perspective. */
  readonly far: number;
} & (
  | {
      /** A perspective has `fovY`, and an orthographic camera `height`. */
      readonly projection: 'perspective';
      /** From the bottom of the picture to its top, in radians. */
      readonly fovY: number;
    }
  | {
      readonly projection: 'orthographic';
      /** Of the whole picture, in world units. */
      readonly height: number;
    }
);

const CENTRED: Readonly<Vec2> = [0, 0];
const PERSPECTIVE = { fovY: Math.PI / 3, near: 0.1, far: Infinity };
const ORTHOGRAPHIC = { near: 0, far: 10_000 };

export function makeCamera(options: CameraOptions = {}): Camera {
  const { projection = 'perspective' } = checkObject('camera', options);
  checkChoice('projection', projection, ['perspective', 'orthographic']);
  const aspect = options.aspect == null ? null : checkPositive('aspect', options.aspect);
  const shift = options.shift === undefined ? CENTRED : (checkNumbers('shift', options.shift, 2) as Vec2);
  if (options.projection === 'orthographic') {
    const { height, near = ORTHOGRAPHIC.near, far = ORTHOGRAPHIC.far } = options;
    checkDepthRange(checkNumber('near', near), checkNumber('far', far));
    return { projection: 'orthographic', height: checkPositive('height', height), aspect, shift, near, far };
  }
  const { fovY = PERSPECTIVE.fovY, near = PERSPECTIVE.near, far = PERSPECTIVE.far } = options;
  if (checkPositive('fovY', fovY) >= Math.PI) throw invalid('fovY', 'an angle in radians, under π', fovY);
  checkDepthRange(checkPositive('near', near), far);
  return { projection: 'perspective', fovY, aspect, shift, near, far };
}

/** Whether `makeCamera` would give this camera again. It allocates nothing. */
export function describesCamera(options: CameraOptions, camera: Camera): boolean {
  const { projection = 'perspective', shift = CENTRED } = options;
  const defaults = camera.projection === 'orthographic' ? ORTHOGRAPHIC : PERSPECTIVE;
  // Choosing between two values before comparing them would box the double.
  return (
    projection === camera.projection &&
    (camera.projection === 'orthographic'
      ? (options as OrthographicOptions).height === camera.height
      : (options as PerspectiveOptions).fovY === undefined
        ? camera.fovY === PERSPECTIVE.fovY
        : camera.fovY === (options as PerspectiveOptions).fovY) &&
    (options.near === undefined ? camera.near === defaults.near : camera.near === options.near) &&
    (options.far === undefined ? camera.far === defaults.far : camera.far === options.far) &&
    (options.aspect === undefined ? camera.aspect === null : camera.aspect === options.aspect) &&
    isList(shift) &&
    shift.length === 2 &&
    shift[0] === camera.shift[0] &&
    shift[1] === camera.shift[1]
  );
}

function checkDepthRange(near: number, far: number): void {
  if (typeof far !== 'number' || !(far > near)) throw invalid('far', `beyond near (${near})`, far);
}
