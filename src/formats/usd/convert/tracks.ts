// Turns what changes with a stage's time into the tracks of one clip, which starts when the stage does.
import type { Affine } from '../../../base/affine.ts';
import { decompose } from '../../../base/decompose.ts';
import { HelioError } from '../../../base/errors.ts';
import type { TrackOptions, TrackProperty } from '../../../graph/resources/clip.ts';
import { slerpAll } from '../compose/attribute.ts';
import type { Stage } from '../compose/open-stage.ts';
import type { Timed } from './transform.ts';

/** A span is split until a straight line through it is this near: in radians, or as a share of how far it goes. */
const TOLERANCE = 1e-4;
/** No span is split below a hundredth of a second, nor into more parts than this. */
const [SHORTEST_SECONDS, MAX_PARTS] = [0.01, 1024];
/** Where a span is tested. No number of whole turns looks right there, as two would in the middle. */
const PROBE = 0.381966;
/** Files of floats hold this much shear by rounding. */
const SLIGHT_SHEAR = 1e-3;

/** Enough for a stack of 8 operations. */
const STEPS_A_SAMPLE = 1024;

/** A value for each of some properties. */
type Sample = readonly ArrayLike<number>[];

export class Tracks {
  readonly list: TrackOptions[] = [];
  /** The node of each `target`. */
  readonly targets: number[] = [];
  private readonly places = new Map<number, number>();
  private readonly stage: Stage;

  constructor(stage: Stage) {
    this.stage = stage;
  }

  /** Returns whether a shear, which no track holds, was lost. */
  addTransform(node: number, { times, at }: Timed<Affine>): boolean {
    let losesShear = false;
    const poseAt = (time: number): Sample => {
      const { position, quaternion, scale, shear } = decompose(at(time));
      losesShear ||= shear !== null && [1, 2, 4].some((i) => Math.abs(shear[i]) > SLIGHT_SHEAR);
      return [position, quaternion, scale];
    };
    this.add(node, ['position', 'quaternion', 'scale'], { times, at: poseAt });
    return losesShear;
  }

  /** Keys are added where the values do not go straight from one sample to the next, as Euler angles do not. */
  add(
    node: number,
    properties: readonly TrackProperty[],
    timed: Timed<Sample>,
    interpolation: 'linear' | 'step' = 'linear',
  ): void {
    const { start, end, rate, budget } = this.stage;
    budget.spend('steps', timed.times.length);
    const last = Math.min(
      timed.times.reduce((a, b) => Math.max(a, b), start),
      end,
    );
    if (last === start) return;
    const keyAt = (time: number) => ({ time, sample: this.count(timed.at(time)) });
    const keys = [keyAt(start)];
    const inner = [...new Set(timed.times)].filter((time) => time > start && time < last).sort((a, b) => a - b);
    for (const time of [...inner, last]) {
      const shortest = Math.max(SHORTEST_SECONDS * rate, (time - keys[keys.length - 1].time) / MAX_PARTS);
      for (const ahead = [keyAt(time)]; ahead.length > 0; ) {
        const [from, to] = [keys[keys.length - 1], ahead[ahead.length - 1]];
        const span = to.time - from.time;
        const mayBend = interpolation === 'linear' && span >= 2 * shortest;
        const probe = mayBend ? keyAt(from.time + span * PROBE).sample : [];
        const isStraight = probe.every((value, i) => liesBetween(value, from.sample[i], to.sample[i], properties[i]));
        if (isStraight) keys.push(ahead.pop() as typeof to);
        else ahead.push(keyAt(from.time + span / 2));
      }
    }
    const times = keys.map(({ time }) => (time - start) / rate);
    properties.forEach((property, i) => {
      const values = keys.flatMap(({ sample }) => Array.from(sample[i]));
      const width = values.length / keys.length;
      if (values.every((value, at) => value === values[at % width])) return;
      if (![times, values].every((all) => all.every((each) => Number.isFinite(Math.fround(each)))))
        throw new HelioError(
          'INVALID_FILE',
          `the animation of its ${property} has a time or a value that is not finite`,
        );
      if (!this.places.has(node)) this.places.set(node, this.targets.push(node) - 1);
      this.list.push({ target: this.places.get(node), property, interpolation, times, values });
    });
  }

  private count(sample: Sample): Sample {
    const { budget } = this.stage;
    budget.spend('samples', 1);
    budget.grant('steps', STEPS_A_SAMPLE);
    // Only morph weights are longer than a sample's usual cost.
    if (sample[0].length > 4) budget.spend('numbers', sample[0].length);
    return sample;
  }
}

function liesBetween(
  value: ArrayLike<number>,
  from: ArrayLike<number>,
  to: ArrayLike<number>,
  property: string,
): boolean {
  const parts = Array.from(value);
  if (property === 'quaternion') {
    const mixed = slerpAll(from, to, PROBE);
    return [1, -1].some((sign) => parts.every((part, i) => Math.abs(part - sign * mixed[i]) <= TOLERANCE / 2));
  }
  const reach = parts.reduce((most, part, i) => Math.max(most, Math.abs(to[i] - from[i]), Math.abs(part) * 1e-8), 0);
  return parts.every((part, i) => Math.abs(from[i] + (to[i] - from[i]) * PROBE - part) <= TOLERANCE * reach);
}
