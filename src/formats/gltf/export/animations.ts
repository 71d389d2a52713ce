import { quote } from '../../../base/errors.ts';
import { type Clip, type Track, widthOf } from '../../../graph/resources/clip.ts';
import type { Animation } from '../../../scene/animation/animation.ts';
import type { AccessorType } from '../accessors.ts';
import { POINTER } from '../channel-targets.ts';
import { type Channel, materialChannels, nodeChannels, type Targets } from './channels.ts';
import { type Def, Numbers, once, type SamplerDef, unless } from './draft.ts';
import { unitVectors } from './vertices.ts';

const INTERPOLATIONS = { step: 'STEP', linear: 'LINEAR', cubic: 'CUBICSPLINE' };

/** Each clip of each animation component becomes one animation. Copies of a character share their curves. */
export function draftAnimations(targets: Targets): void {
  const { draft, subject } = targets;
  const curves = new Curves();
  for (const [index, animation] of subject.componentsOf<Animation>('helio.animation')) {
    for (const handle of animation.clips) {
      const { value: clip, label } = subject.graph.library.clips.resource(handle);
      if (clip) draftClip(targets, index, animation, clip, curves);
      else draft.warn(() => label, 'a clip that is not ready is left out');
    }
  }
}

function draftClip(targets: Targets, owner: number, animation: Animation, clip: Clip, curves: Curves): void {
  const { draft, subject, materials } = targets;
  const channelsOf = (track: Track): Channel[] => {
    if (track.property.startsWith('material.')) {
      const copies = materials.copiesOf(animation.materials[track.target] ?? null);
      return copies.flatMap((material) => materialChannels(draft, material, track));
    }
    const isOwn = animation.targets.length === 0 && track.target === 0;
    const index = isOwn ? owner : subject.indexOf(animation.targets[track.target] ?? null);
    return index < 0 ? [] : nodeChannels(targets, index, track, widthOf(track));
  };

  // glTF allows one channel for a property.
  const byTarget = new Map<string, [Channel['target'], SamplerDef]>();
  for (const track of clip.tracks) {
    const channels = channelsOf(track);
    if (channels.length === 0) {
      draft.warn(
        () => `clip ${quote(clip.name)}`,
        `a track of ${quote(track.property)} has no target in the file, and is left out`,
      );
    }
    for (const channel of channels)
      byTarget.set(JSON.stringify(channel.target), [channel.target, curves.of(track, channel)]);
  }
  if (byTarget.size === 0) return;
  const channels = Array.from(byTarget.values(), ([to], sampler) => {
    const target: Def = typeof to === 'string' ? { path: 'pointer' } : to;
    if (typeof to === 'string') draft.extend(target, POINTER).pointer = to;
    return { sampler, target };
  });
  const samplers = Array.from(byTarget.values(), ([, sampler]) => sampler);
  draft.lists.animations.push({ name: unless('', clip.name), channels, samplers });
}

class Curves {
  private readonly samplers = new Map<Track, Map<string, SamplerDef>>();
  /** Most tracks of a clip have the same times. */
  private readonly inputs = new Map<string, Numbers>();

  of(track: Track, { slice, factors }: Channel): SamplerDef {
    const known = once(this.samplers, track, () => new Map<string, SamplerDef>());
    return once(known, `${slice} ${factors}`, () => {
      const { property, times, values } = track;
      const stride = widthOf(track);
      const [first, width] = slice ?? [0, stride];
      const isSwitch = property === 'visible';
      // A spline needs two keys, and a switch has no values between.
      const flattened = track.interpolation === 'cubic' && (times.length === 1 || isSwitch);
      const interpolation = flattened || isSwitch ? 'step' : track.interpolation;
      const count = interpolation === 'cubic' ? times.length * 3 : times.length;
      const numbers = Float32Array.from({ length: count * width }, (_, i) => {
        const value = flattened ? Math.floor(i / width) * 3 + 1 : Math.floor(i / width);
        return values[value * stride + first + (i % width)] * (factors?.[i % width] ?? 1);
      });
      if (property === 'quaternion') normalizeKeys(numbers, interpolation === 'cubic');
      const type = (property === 'weights' || width === 1 ? 'SCALAR' : `VEC${width}`) as AccessorType;
      return {
        input: once(this.inputs, times.join(), () => new Numbers('SCALAR', risingFloats(times))),
        output: new Numbers(type, isSwitch ? Uint8Array.from(numbers, (value) => +(value !== 0)) : numbers),
        interpolation: INTERPOLATIONS[interpolation],
      };
    });
  }
}

/** The tangents of a spline stay as they are. */
function normalizeKeys(numbers: Float32Array, cubic: boolean): void {
  const units = unitVectors(numbers, 4);
  for (let at = cubic ? 4 : 0; at < numbers.length; at += cubic ? 12 : 4) numbers.set(units.subarray(at, at + 4), at);
}

/** A time that is no later than the one before it, as at a cut, becomes the next float. */
function risingFloats(times: Float64Array): Float32Array<ArrayBuffer> {
  const floats = Float32Array.from(times, (time) => Math.max(time, 0));
  const bits = new Uint32Array(floats.buffer);
  for (let i = 1; i < bits.length; i++) bits[i] = Math.max(bits[i], bits[i - 1] + 1);
  return floats;
}
