import { checkArray, checkChoice, checkInteger, checkObject, checkString, isList } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import { checkFloats } from './geometry.ts';

/** One property of one target over time, as in glTF. */
export interface TrackOptions {
  /** A place in the `targets` of the animation that plays the clip. Default: 0. */
  target?: number;
  property: 'position' | 'quaternion' | 'scale';
  /** Default: `'linear'`. */
  interpolation?: 'step' | 'linear' | 'cubic';
  /** In seconds, from 0 up, and never falling. */
  times: ArrayLike<number>;
  /** A value per time; for `'cubic'`, a tangent before and after each too. */
  values: ArrayLike<number>;
}

export interface Track extends Readonly<Required<TrackOptions>> {
  readonly times: Float64Array;
  readonly values: Float64Array;
}

/** Curves that name no node, so every copy of an object can share them. */
export interface ClipOptions {
  name?: string;
  tracks: readonly TrackOptions[];
}

export interface Clip {
  readonly name: string;
  readonly tracks: readonly Track[];
  /** The last time of any track. */
  readonly duration: number;
}

export const widthOf = ({ property }: Pick<Track, 'property'>): number => (property === 'quaternion' ? 4 : 3);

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
  const { target = 0, property, interpolation = 'linear', times, values } = checkObject(name, options);
  checkChoice(`${name}.property`, property, ['position', 'quaternion', 'scale']);
  checkChoice(`${name}.interpolation`, interpolation, ['step', 'linear', 'cubic']);
  if (!isList(times) || times.length === 0) throw invalid(`${name}.times`, 'one number or more', times);
  checkFloats(`${name}.times`, times);
  for (let i = 0, earlier = 0; i < times.length; earlier = times[i++]) {
    if (times[i] < earlier) throw invalid(`${name}.times[${i}]`, `${earlier} or more`, times[i]);
  }
  const perKey = widthOf(options) * (interpolation === 'cubic' ? 3 : 1);
  if (!isList(values) || values.length !== times.length * perKey) {
    throw invalid(`${name}.values`, `${perKey} numbers for each of the ${times.length} times`, values);
  }
  checkFloats(`${name}.values`, values);
  return Object.freeze({
    target: checkInteger(`${name}.target`, target, 0),
    property,
    interpolation,
    times: new Float64Array(times),
    values: new Float64Array(values),
  });
}
