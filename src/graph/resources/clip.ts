import { checkArray, checkChoice, checkInteger, checkObject, checkString, isList } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { MAX_MORPH_TARGETS, MAX_NODES } from '../../base/limits.ts';
import { checkFloats } from './geometry-attributes.ts';
import { TEXTURE_SLOTS } from './material.ts';

/** How many numbers each property has. A track of `weights` has as many as it likes. */
const WIDTHS = {
  position: 3,
  quaternion: 4,
  scale: 3,
  weights: 1,
  visible: 1,
  color: 4,
  'camera.fovY': 1,
  'camera.height': 1,
  'camera.aspect': 1,
  'camera.near': 1,
  'camera.far': 1,
  'light.color': 3,
  'light.intensity': 1,
  'light.range': 1,
  'light.innerAngle': 1,
  'light.outerAngle': 1,
  'material.baseColor': 4,
  'material.metallic': 1,
  'material.roughness': 1,
  'material.emissive': 3,
  'material.emissiveStrength': 1,
  'material.alphaCutoff': 1,
  'material.normalScale': 1,
  'material.occlusionStrength': 1,
} as const satisfies Record<Exclude<TrackProperty, `${string}Texture.${string}`>, number>;

const PLACEMENT_WIDTHS = { offset: 2, scale: 2, rotation: 1 } as const;

/** What a track can change: a node's pose, morph weights, visibility or colour, or a field of a camera, light or material. */
export type TrackProperty =
  | 'position'
  | 'quaternion'
  | 'scale'
  | 'weights'
  | 'visible'
  | 'color'
  | `camera.${'fovY' | 'height' | 'aspect' | 'near' | 'far'}`
  | `light.${'color' | 'intensity' | 'range' | 'innerAngle' | 'outerAngle'}`
  | `material.${'baseColor' | 'metallic' | 'roughness' | 'emissive' | 'emissiveStrength' | 'alphaCutoff'}`
  | `material.${'normalScale' | 'occlusionStrength'}`
  | `material.${'baseColor' | 'metallicRoughness' | 'normal' | 'occlusion' | 'emissive'}Texture.${'offset' | 'scale' | 'rotation'}`;

/** One property of one target over time, as in glTF. */
export interface TrackOptions {
  /** A place in the `targets` of the animation that plays the clip; for a material's field, in its `materials`. Default: 0. */
  target?: number;
  /** What the track changes, which also sets how many numbers a value has. */
  property: TrackProperty;
  /** For `'weights'`: the morph target of each value's first number. Default: 0. */
  firstWeight?: number;
  /** How values are found between the times. Default: `'linear'`. */
  interpolation?: 'step' | 'linear' | 'cubic';
  /** In seconds, and never falling. A clip plays from 0. */
  times: ArrayLike<number>;
  /** A value per time; for `'cubic'`, a tangent before and after each too. `'visible'` is 0 or 1. */
  values: ArrayLike<number>;
}

/** A track with every default filled in. */
export interface Track extends Readonly<Required<TrackOptions>> {
  readonly times: Float64Array;
  readonly values: Float64Array;
}

/** Curves that name no node, so every copy of an object can share them. */
export interface ClipOptions {
  /** What `play` finds it by. Default: `''`. */
  name?: string;
  /** They all play on one clock. */
  tracks: readonly TrackOptions[];
}

/** A clip as the scene keeps it. */
export interface Clip extends Readonly<Required<ClipOptions>> {
  readonly tracks: readonly Track[];
  /** The last time of any track, in seconds. */
  readonly duration: number;
}

/** Throws for what is no property. */
export function widthOfProperty(name: string, property: TrackProperty): number {
  const [owner, slot, field, more] = checkString(name, property).split('.');
  const isPlacement = owner === 'material' && TEXTURE_SLOTS.includes(slot as never) && more === undefined;
  const [widths, key]: [Record<string, number>, string] = isPlacement ? [PLACEMENT_WIDTHS, field] : [WIDTHS, property];
  if (Object.hasOwn(widths, key)) return widths[key];
  throw invalid(name, "one that can be animated, such as 'position', 'weights' or 'light.color'", property);
}

/** How many numbers each value of a track has. */
export const widthOf = ({ times, values, interpolation }: Pick<TrackOptions, 'times' | 'values' | 'interpolation'>) =>
  values.length / times.length / (interpolation === 'cubic' ? 3 : 1);

export function makeClip(options: ClipOptions): Clip {
  const { name = '' } = checkObject('clip', options);
  const tracks = checkArray('tracks', options.tracks).map((track, i) => makeTrack(`tracks[${i}]`, track));
  return Object.freeze({
    name: checkString('name', name),
    tracks: Object.freeze(tracks),
    duration: tracks.reduce((last, { times }) => Math.max(last, times[times.length - 1]), 0),
  });
}

function makeTrack(name: string, options: TrackOptions): Track {
  const { target = 0, property, firstWeight = 0, interpolation = 'linear', times, values } = checkObject(name, options);
  let width = widthOfProperty(`${name}.property`, property);
  checkChoice(`${name}.interpolation`, interpolation, ['step', 'linear', 'cubic']);
  if (!isList(times) || times.length === 0) throw invalid(`${name}.times`, 'one number or more', times);
  checkFloats(`${name}.times`, times);
  for (let i = 0, earlier = -Infinity; i < times.length; earlier = times[i++]) {
    if (times[i] < earlier) throw invalid(`${name}.times[${i}]`, `${earlier} or more`, times[i]);
  }
  if (property === 'weights' && isList(values)) width = Math.max(Math.floor(widthOf(options)), 1);
  const perKey = width * (interpolation === 'cubic' ? 3 : 1);
  if (!isList(values) || values.length !== times.length * perKey) {
    throw invalid(`${name}.values`, `${perKey} numbers for each of the ${times.length} times`, values);
  }
  checkFloats(`${name}.values`, values);
  return Object.freeze({
    target: checkInteger(`${name}.target`, target, 0, MAX_NODES),
    property,
    firstWeight: checkInteger(
      `${name}.firstWeight`,
      firstWeight,
      0,
      property === 'weights' ? MAX_MORPH_TARGETS - width : 0,
    ),
    interpolation,
    times: new Float64Array(times),
    values: new Float64Array(values),
  });
}
