import { MAX_RESOURCES } from '../../base/limits.ts';
import type { Camera } from '../../graph/components/camera.ts';
import { type Clip, makeClip, type TrackOptions, widthOfProperty } from '../../graph/resources/clip.ts';
import { type Animation, makeAnimation } from '../../scene/animation/animation.ts';
import type { Accessor, Accessors, AccessorType } from './accessors.ts';
import type { Budget } from './budget.ts';
import type { ChannelTarget, ChannelTargets } from './channel-targets.ts';
import type { Document } from './document.ts';
import type { JsonObject } from './json.ts';
import { type Curve, magnificationTracks } from './magnifications.ts';

interface Channel extends ChannelTarget {
  readonly sampler: JsonObject;
  readonly interpolation: TrackOptions['interpolation'];
  readonly input: Accessor;
  readonly output: Accessor;
}

export interface AnimationPlan {
  readonly json: JsonObject;
  readonly channels: readonly Channel[];
}

const INTERPOLATIONS = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' } as const;
const TYPES: readonly AccessorType[] = ['SCALAR', 'VEC2', 'VEC3', 'VEC4'];
/** What a track takes in memory beside its numbers, about. One channel may move many nodes. */
const TRACK_BYTES = 256;

/** Each animation becomes a clip. The clips share one list of targets, which each copy of the asset fills with its own nodes. */
export class Animations {
  readonly plans: readonly AnimationPlan[];
  /** The `target` of each node, by its place, and of each material, by its index in the asset. */
  private readonly nodes = new Map<number, number>();
  private readonly materials = new Map<number, number>();
  private readonly decoded = new Map<Accessor, Float32Array>();
  private readonly accessors: Accessors;
  private readonly budget: Budget;

  constructor(document: Document, accessors: Accessors, targets: ChannelTargets, budget: Budget) {
    const { animations } = document;
    if (animations.length > MAX_RESOURCES)
      throw animations.error('', `may hold up to ${MAX_RESOURCES}`, 'LIMIT_EXCEEDED');
    this.accessors = accessors;
    this.budget = budget;
    this.plans = animations.objects().map((json) => {
      document.extensionsOf(json);
      const channels = json
        .list('channels')
        .objects()
        .flatMap((channel) => {
          const sampler = channel.follow('sampler', json.list('samplers'));
          const target = targets.read(channel.object('target'));
          return target && target.owners.length > 0 ? this.planChannel(target, sampler) : [];
        });
      return { json, channels };
    });
  }

  /** `lensOf` gives the camera of the node at a place. */
  decode({ json, channels }: AnimationPlan, lensOf: (place: number) => Camera): Clip {
    const tracks: TrackOptions[] = [];
    const magnified = new Map<number, { xmag?: Curve; ymag?: Curve }>();
    for (const channel of channels) {
      const { property, owners, weights } = channel;
      const curve = this.curveOf(channel);
      this.budget.spend(owners.length * (curve.times.length + curve.values.length) * 8, channel.sampler);
      for (const owner of owners) {
        if (property === 'xmag' || property === 'ymag')
          magnified.set(owner, { ...magnified.get(owner), [property]: curve });
        else tracks.push({ target: this.targetOf(property, owner), property, firstWeight: weights?.first, ...curve });
      }
    }
    for (const [place, { xmag, ymag }] of magnified) {
      for (const track of magnificationTracks(lensOf(place), xmag, ymag))
        tracks.push({ target: this.targetOf('', place), ...track });
    }
    return json.blame('', () => makeClip({ name: json.string('name', ''), tracks }));
  }

  /** For the root of each copy. Call it once all are decoded. */
  component(): Animation {
    const clips = this.plans.map((_, index) => index);
    return Object.freeze(
      makeAnimation({ clips, targets: [...this.nodes.keys()], materials: [...this.materials.keys()] }),
    );
  }

  private planChannel(target: ChannelTarget, sampler: JsonObject): Channel {
    const { property, owners, weights } = target;
    const interpolation = sampler.choice('interpolation', INTERPOLATIONS, 'LINEAR');
    const width = property === 'xmag' || property === 'ymag' ? 1 : widthOfProperty('property', property);
    const input = this.accessors.plan(sampler, 'input', ['SCALAR']);
    const output = this.accessors.plan(sampler, 'output', [TYPES[width - 1]]);
    if (input.count === 0) throw sampler.error('input', 'has no keys');
    const expected = input.count * (interpolation === 'cubic' ? 3 : 1) * (weights?.count ?? 1);
    if (output.count !== expected) {
      throw sampler.error('output', `has ${output.count} elements, but the ${input.count} keys need ${expected}`);
    }
    this.budget.spend(owners.length * TRACK_BYTES, sampler);
    return { ...target, sampler, interpolation, input, output };
  }

  private curveOf({ sampler, interpolation, input, output, property }: Channel): Curve {
    const times = this.floats(input);
    const early = times.findIndex((time, i) => time < times[i - 1]);
    if (early >= 0) throw sampler.error('input', `key ${early} is at ${times[early]} s, before the key in front of it`);
    const values = this.floats(output);
    return { interpolation, times, values: property === 'visible' ? values.map((value) => +(value !== 0)) : values };
  }

  private floats(accessor: Accessor): Float32Array {
    const values = this.decoded.get(accessor) ?? this.accessors.floats(accessor, accessor.normalized);
    this.decoded.set(accessor, values);
    return values;
  }

  private targetOf(property: string, owner: number): number {
    const targets = property.startsWith('material.') ? this.materials : this.nodes;
    if (!targets.has(owner)) targets.set(owner, targets.size);
    return targets.get(owner) as number;
  }
}
