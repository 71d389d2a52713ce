import { OTHER, POSITION, QUATERNION, SCALE, SLOT } from '../../kernels/animation/layout.ts';
import type { Lane, RestValue } from './animation.ts';
import type { Clock } from './clock.ts';
import type { WeightRun } from './deform-stores.ts';
import type { Mixer } from './mixer.ts';
import type { KeyedLane, PackedClip } from './packed-clips.ts';

/** A property of a node or a material, and what it was before a clip moved it. */
export interface Resting {
  readonly lane: KeyedLane;
  readonly handle: number;
  readonly value: readonly number[];
}

const CHANNELS: Readonly<Record<string, number>> = { position: POSITION, quaternion: QUATERNION, scale: SCALE };

/**
 * The properties that some clocks move, each in one slot. Its record:
 *
 *   | slots: 2 words each | rest values: 4 doubles each | for each clock, the slot of each lane: 1 word each |
 */
export class Binding {
  readonly count: number;
  readonly lanes: readonly KeyedLane[];
  /** For each slot, its node or material; 0 for none. */
  readonly targets: readonly number[];
  readonly weightRuns: readonly WeightRun[];
  /** The slots that are neither weights nor parts of a pose, those of one target together. */
  readonly others: readonly number[];
  private readonly place: number;
  private readonly doubles: number;
  private readonly clips: readonly PackedClip[];
  private readonly mixer: Mixer;

  /** Takes the entries that it uses out of `resting`, by their lanes' keys. */
  constructor(mixer: Mixer, clocks: readonly Clock[], handleOf: (lane: Lane) => number, resting: Map<string, Resting>) {
    const { arena, clips, properties, graph } = mixer;
    const slots = new Map<string, number>();
    const lanes: KeyedLane[] = [];
    const maps: number[] = [];
    for (const clock of clocks) {
      const { value, handle } = clock.resource;
      clock.packed = value && clips.acquire(handle, value, clock.additive);
      clock.map = maps.length;
      for (const lane of clock.packed?.lanes ?? []) {
        if (!slots.has(lane.key)) slots.set(lane.key, lanes.push(lane) - 1);
        maps.push(slots.get(lane.key) as number);
      }
    }
    const count = lanes.length;
    const targets = lanes.map(handleOf);
    const rests = lanes.map((lane, slot) => {
      const known = resting.get(lane.key);
      if (known?.handle !== targets[slot]) return properties.read(targets[slot], lane);
      resting.delete(lane.key);
      return known.value;
    });
    this.mixer = mixer;
    this.count = count;
    this.lanes = lanes;
    this.targets = targets;
    this.clips = clocks.flatMap(({ packed }) => packed ?? []);
    this.doubles = count * 5 + Math.ceil(maps.length / 2) + 1;
    this.place = arena.take(this.doubles);
    mixer.reserve(count);

    const { i32, f64 } = graph.machine.heap;
    const others: number[] = [];
    for (let slot = 0, at = this.address >> 2; slot < count; slot++, at += SLOT) {
      i32[at] = targets[slot];
      i32[at + 1] = CHANNELS[lanes[slot].property] ?? OTHER;
      if (i32[at + 1] === OTHER && lanes[slot].property !== 'weights') others.push(slot);
      f64.set(rests[slot], (this.restAddress >> 3) + slot * 4);
    }
    i32.set(maps, (this.address >> 2) + count * 10);
    for (const clock of clocks) clock.map += count * 10;
    this.weightRuns = weightRunsOf(lanes, targets);
    this.others = others.sort((a, b) => targets[a] - targets[b]);
  }

  get address(): number {
    return this.mixer.arena.address(this.place);
  }

  get restAddress(): number {
    return this.address + this.count * 8;
  }

  resting(): Resting[] {
    const { f64 } = this.mixer.graph.machine.heap;
    return this.lanes.map((lane, slot) => {
      const value: number[] = [];
      const at = (this.restAddress >> 3) + slot * 4;
      for (let i = 0; i < lane.width; i++) value.push(f64[at + i]);
      return { lane, handle: this.targets[slot], value };
    });
  }

  toRest(): readonly RestValue[] {
    const rest = this.resting().map(({ lane: { target, property, index }, value }) =>
      Object.freeze({ target, property, index, value: Object.freeze(value) }),
    );
    return Object.freeze(rest);
  }

  dispose(): void {
    this.mixer.arena.give(this.place, this.doubles);
    for (const clip of this.clips) this.mixer.clips.release(clip);
  }
}

function weightRunsOf(lanes: readonly Lane[], targets: readonly number[]): WeightRun[] {
  const runs = new Map<number, WeightRun>();
  lanes.forEach(({ property, index }, slot) => {
    if (property !== 'weights') return;
    const run: WeightRun = runs.get(targets[slot]) ?? { node: targets[slot], slots: [], indices: [], length: 0 };
    runs.set(run.node, run);
    run.slots.push(slot);
    run.indices.push(index);
    run.length = Math.max(run.length, index + 1);
  });
  return [...runs.values()];
}
