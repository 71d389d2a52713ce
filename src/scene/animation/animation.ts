import {
  checkArray,
  checkBoolean,
  checkInteger,
  checkNumber,
  checkNumbers,
  checkObject,
} from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type { ClipHandle, MaterialHandle, NodeHandle } from '../../base/handles.ts';
import { MAX_MORPH_TARGETS, MAX_NODES } from '../../base/limits.ts';
import { unitQuaternion } from '../../graph/poses.ts';
import { nodeOrNull, type References, resourceOrNull } from '../../graph/references.ts';
import { type TrackProperty, widthOfProperty } from '../../graph/resources/clip.ts';

/** A change of a playback's weight that is under way. */
export interface Fade {
  /** The weight at its end. */
  readonly to: number;
  /** How long it has left. */
  readonly seconds: number;
  /** Whether the playback ends with it. */
  readonly stops: boolean;
}

/** One clip as it plays. */
export interface PlaybackOptions {
  /** What plays. */
  clip: ClipHandle;
  /** In seconds. It runs on as the clip plays. Default: 0. */
  time?: number;
  /** Below 0, the clip plays backwards. Default: 1. */
  speed?: number;
  /** Without it, the clip holds its last pose. Default: true. */
  loop?: boolean;
  /** The clips of a layer are averaged by weight. What they leave of 1 goes to the layers below. Default: 1. */
  weight?: number;
  /** A higher layer wins, for the properties that its clips have tracks for. Default: 0. */
  layer?: number;
  /** Adds the clip's change since its first keys to the pose, in place of setting it. Default: false. */
  additive?: boolean;
  /** A change of `weight` that is under way. Default: null. */
  fade?: Fade | null;
}

/** A playback with every default filled in. */
export type Playback = Readonly<Required<PlaybackOptions>>;

/** One property of one target; for `'weights'`, one morph target's weight. */
export interface Lane {
  /** A place in the animation's `targets`, or in its `materials`. */
  readonly target: number;
  /** As a track names it. */
  readonly property: TrackProperty;
  /** For `'weights'`, the morph target; else 0. */
  readonly index: number;
}

/** What a property was before any clip moved it. */
export interface RestValue extends Lane {
  /** The property's numbers. */
  readonly value: readonly number[];
}

/** Plays clips in `scene.update(dt)`, while the node is enabled. */
export interface AnimationOptions {
  /** The clips that `play` finds by name. Those of `playbacks` are added. */
  clips?: readonly ClipHandle[];
  /** The node for each `target` of the clips' tracks. Default: none, which makes the component's own node target 0. */
  targets?: readonly (NodeHandle | null)[];
  /** The material for each `target` of a material's track. One that an asset brought is copied for this node's subtree. */
  materials?: readonly (MaterialHandle | null)[];
  /** The clips that are playing. Default: none, so nothing moves until `play`. */
  playbacks?: readonly PlaybackOptions[];
  /** Multiplies the speed of every playback. Default: 1. */
  speed?: number;
  /** Stops every clock and fade. A paused animation poses its targets once after each edit. Default: false. */
  paused?: boolean;
  /** Filled in as clips start, so that a copy or a saved scene fades to the same pose, and returns to it. */
  rest?: readonly RestValue[];
}

/** An animation with every default filled in. Its playbacks are in the order in which they are applied. */
export interface Animation extends Readonly<Required<AnimationOptions>> {
  readonly playbacks: readonly Playback[];
}

type Layered = Pick<Playback, 'layer' | 'additive'>;

export const byLayer = (a: Layered, b: Layered): number => a.layer - b.layer || +a.additive - +b.additive;

/** Checks that each is null or may be a handle. Whether it is one, only a scene can tell. */
export function checkHandles(name: string, handles: ArrayLike<number | null>): readonly (number | null)[] {
  const list = checkArray(name, handles);
  const wrong = list.findIndex((handle) => handle !== null && !Number.isInteger(handle));
  if (wrong >= 0) throw invalid(`${name}[${wrong}]`, 'a handle, or null', list[wrong]);
  return Object.freeze(list);
}

export function makeAnimation(options: AnimationOptions = {}): Animation {
  const { clips = [], targets = [], materials = [], playbacks = [], rest = [] } = checkObject('animation', options);
  const { speed = 1, paused = false } = options;
  const playing = checkArray('playbacks', playbacks).map((playback, i) => makePlayback(`playbacks[${i}].`, playback));
  const listed = checkArray('clips', clips).map((clip, i) => checkInteger(`clips[${i}]`, clip));
  return {
    clips: Object.freeze([...new Set([...listed, ...playing.map(({ clip }) => clip)])]),
    targets: checkHandles('targets', targets),
    materials: checkHandles('materials', materials),
    playbacks: Object.freeze(playing.sort(byLayer)),
    speed: checkNumber('speed', speed),
    paused: checkBoolean('paused', paused),
    rest: Object.freeze(checkArray('rest', rest).map((each, i) => makeRest(`rest[${i}]`, each))),
  };
}

/** `prefix` goes before the names of its fields, in a message. */
export function makePlayback(prefix: string, options: PlaybackOptions): Playback {
  const { clip, time = 0, speed = 1, loop = true, weight = 1 } = checkObject(prefix.slice(0, -1), options);
  const { layer = 0, additive = false, fade = null } = options;
  return Object.freeze({
    clip: checkInteger(`${prefix}clip`, clip),
    time: checkNumber(`${prefix}time`, time),
    speed: checkNumber(`${prefix}speed`, speed),
    loop: checkBoolean(`${prefix}loop`, loop),
    weight: checkWeight(`${prefix}weight`, weight),
    layer: checkInteger(`${prefix}layer`, layer),
    additive: checkBoolean(`${prefix}additive`, additive),
    fade:
      fade === null
        ? null
        : Object.freeze({
            to: checkWeight(`${prefix}fade.to`, checkObject(`${prefix}fade`, fade).to),
            seconds: checkNumber(`${prefix}fade.seconds`, fade.seconds, 0),
            stops: checkBoolean(`${prefix}fade.stops`, fade.stops),
          }),
  });
}

/** The limit keeps every sum of weights, and every weighted value, finite. */
export const checkWeight = (name: string, weight: number): number => checkNumber(name, weight, 0, 1e6);

function makeRest(name: string, rest: RestValue): RestValue {
  const { target, property, index } = checkObject(name, rest);
  const width = widthOfProperty(`${name}.property`, property);
  const value = checkArray(`${name}.value`, rest.value);
  if (value.length !== width || value.some((part) => typeof part !== 'number')) {
    throw invalid(`${name}.value`, `${width} numbers`, value);
  }
  // The field of a camera or a light may be infinite, or absent, which is NaN. A colour may have overflowed its float.
  if (!property.includes('.') && property !== 'color') checkNumbers(`${name}.value`, value, width);
  return Object.freeze({
    target: checkInteger(`${name}.target`, target, 0, MAX_NODES),
    property,
    index: checkInteger(`${name}.index`, index, 0, property === 'weights' ? MAX_MORPH_TARGETS - 1 : 0),
    value: Object.freeze(property === 'quaternion' ? Array.from(unitQuaternion(`${name}.value`, value)) : value),
  });
}

export function mapAnimation(animation: Animation, to: References): AnimationOptions {
  return {
    ...animation,
    clips: animation.clips.map((clip) => to.resource(clip, 'clip')),
    targets: animation.targets.map((node) => nodeOrNull(to, node)),
    materials: animation.materials.map((material) => resourceOrNull(to, material, 'material')),
    playbacks: animation.playbacks.map((playback) => ({ ...playback, clip: to.resource(playback.clip, 'clip') })),
  };
}
