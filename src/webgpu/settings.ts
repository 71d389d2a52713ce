import {
  checkBoolean,
  checkChoice,
  checkColor,
  checkInteger,
  checkNumber,
  checkObject,
  checkRgb,
} from '../base/arguments.ts';
import { invalid } from '../base/errors.ts';
import type { Color, Vec3 } from '../base/vectors.ts';
import { CREASE_ANGLE } from '../spatial/crease-angle.ts';
import { checkHdrImage, type HdrImage } from './environment/hdr.ts';

/** How a frame is drawn. `createRenderer` takes the defaults, and each call that draws can override them. */
export interface FrameOptions {
  /** Linear, with an optional alpha. It is neither exposed nor tone mapped. Default: black. */
  clearColor?: ArrayLike<number>;
  /** For all but unlit materials. Default: `'neutral'`, Khronos PBR Neutral. */
  toneMapping?: 'neutral' | 'aces' | 'none';
  /** Multiplies all light before tone mapping. Default: 1. */
  exposure?: number;
  /** The light from all around: a panorama, such as `decodeHdr` gives. Default: `'studio'`, which is built in. */
  environment?: HdrImage | 'studio';
  /** 0 leaves the scene to its own lights. Default: 1. */
  environmentIntensity?: number;
  /** About +Y, in radians. Default: 0. */
  environmentRotation?: number;
  /** Shows the environment behind the scene, in place of `clearColor`. Default: false. */
  sky?: boolean;
  /** Texels across a sun's cascade; a spot's map and a point's faces have a quarter. A power of 2. Default: 2048. */
  shadowMapSize?: number;
  /** How many points and spots cast their shadows at once, the nearest first. Up to 32. Default: 8. */
  maxShadowLights?: number;
  /** Who finds what the view sees. Default: `'auto'`, the GPU for a large scene. */
  culling?: 'auto' | 'cpu' | 'gpu';
  /** Whether the GPU, when it culls, also leaves out what is hidden behind other things. Default: true. */
  occlusion?: boolean;
  /** How much a ghosted part covers what is behind it, from 0 to 1. Default: 0.2. */
  ghostOpacity?: number;
  /** Draws a line wherever a part's surface ends or has a crease. Default: false. */
  edges?: boolean;
  /** Linear r, g, b. It is neither exposed nor tone mapped. Default: nearly black. */
  edgeColor?: ArrayLike<number>;
  /** In the picture's pixels, from 0.25 to 16. Default: 1. */
  edgeWidth?: number;
  /** Faces that meet at more than this, in radians, have an edge between them. Default: 40°. */
  creaseAngle?: number;
}

export interface FrameSettings extends Readonly<Required<FrameOptions>> {
  readonly clearColor: Readonly<Color>;
  readonly edgeColor: Readonly<Vec3>;
}

export const TONE_MAPPINGS = ['none', 'neutral', 'aces'] as const;

export const DEFAULT_SETTINGS: FrameSettings = {
  clearColor: [0, 0, 0, 1],
  toneMapping: 'neutral',
  exposure: 1,
  environment: 'studio',
  environmentIntensity: 1,
  environmentRotation: 0,
  sky: false,
  shadowMapSize: 2048,
  maxShadowLights: 8,
  culling: 'auto',
  occlusion: true,
  ghostOpacity: 0.2,
  edges: false,
  edgeColor: [0.01, 0.01, 0.01],
  edgeWidth: 1,
  creaseAngle: CREASE_ANGLE,
};

type Checks = {
  [Name in keyof FrameSettings]: (name: string, value: Required<FrameOptions>[Name]) => FrameSettings[Name];
};

const CHECKS: Checks = {
  clearColor: checkColor,
  toneMapping: (name, value) => checkChoice(name, value, TONE_MAPPINGS),
  exposure: (name, value) => checkNumber(name, value, 0),
  environment: (name, value) => (value === 'studio' ? value : checkHdrImage(name, value)),
  environmentIntensity: (name, value) => checkNumber(name, value, 0),
  environmentRotation: checkNumber,
  sky: checkBoolean,
  shadowMapSize: (name, value) => {
    if (checkInteger(name, value, 128, 8192) & (value - 1)) throw invalid(name, 'a power of 2', value);
    return value;
  },
  // Six layers each, and a texture array holds 256.
  maxShadowLights: (name, value) => checkInteger(name, value, 0, 32),
  culling: (name, value) => checkChoice(name, value, ['auto', 'cpu', 'gpu']),
  occlusion: checkBoolean,
  ghostOpacity: (name, value) => checkNumber(name, value, 0, 1),
  edges: checkBoolean,
  edgeColor: checkRgb,
  edgeWidth: (name, value) => checkNumber(name, value, 0.25, 16),
  creaseAngle: (name, value) => checkNumber(name, value, 0, Math.PI),
};

const NAMES = Object.keys(CHECKS) as (keyof FrameSettings)[];

/** `base` itself, if the options change nothing. */
export function overridden(base: FrameSettings, options: FrameOptions): FrameSettings {
  checkObject('options', options);
  let settings = base;
  for (const name of NAMES) {
    const value = options[name];
    if (value !== undefined) settings = { ...settings, [name]: CHECKS[name](name, value as never) };
  }
  return settings;
}

export function areAlike(a: FrameSettings, b: FrameSettings): boolean {
  return NAMES.every((name) => {
    const [mine, theirs] = [a[name], b[name]];
    return Array.isArray(mine) ? mine.every((channel, i) => channel === (theirs as Color)[i]) : mine === theirs;
  });
}
