import type { Graph } from '../../graph/graph.ts';
import { animationKernels } from '../../kernels/animation/kernels.ts';
import { QUATERNION, SLOT } from '../../kernels/animation/layout.ts';
import type { AnimationKernels } from '../../kernels/animation/signatures.ts';
import { Arena } from '../../memory/arena.ts';
import { Column } from '../../memory/column.ts';
import type { Binding } from './binding.ts';
import type { Clock } from './clock.ts';
import { morphStore } from './deform-stores.ts';
import { type PackedClip, PackedClips } from './packed-clips.ts';
import { Properties } from './properties.ts';

// The work area, in doubles. The last three have 4, 4 and 1 for each slot.
//  | time | weight | values | samples | shares |
const VALUES = 2;
const PER_SLOT = 9;

/** Turns the clocks of one animation after another into poses. All that a scene's animations share is here. */
export class Mixer {
  readonly graph: Graph;
  readonly arena: Arena;
  readonly clips: PackedClips;
  readonly properties: Properties;
  private readonly work: Column<Float64Array>;
  private readonly code: { readonly kernels: AnimationKernels };

  constructor(graph: Graph) {
    const { machine, library } = graph;
    this.graph = graph;
    this.arena = new Arena(machine.heap);
    this.clips = new PackedClips(machine.heap, this.arena, library.clips);
    this.properties = new Properties(graph);
    this.work = new Column(machine.heap, Float64Array);
    this.code = animationKernels(machine);
  }

  reserve(slots: number): void {
    this.work.reserve(VALUES + slots * PER_SLOT);
  }

  /** `clocks` are in the order of their layers, and bound by `binding`. */
  pose(binding: Binding, clocks: readonly Clock[]): void {
    const first = clocks[0];
    if (binding.count === 0) return;
    // A lone clip's lanes are the slots, in their order.
    if (clocks.length === 1 && first.weight >= 1 && !first.additive) this.sample(first, VALUES);
    else this.mix(binding, clocks);
    this.write(binding);
  }

  private sample({ packed, time }: Clock, to: number): void {
    const { place, lanes } = packed as PackedClip;
    const { array, address } = this.work;
    array[0] = time;
    this.code.kernels.sampleLanes(this.arena.address(place), lanes.length, address, address + to * 8);
  }

  private mix(binding: Binding, clocks: readonly Clock[]): void {
    const { f64 } = this.graph.machine.heap;
    const rest = binding.restAddress >> 3;
    f64.copyWithin((this.work.address >> 3) + VALUES, rest, rest + binding.count * 4);
    for (let from = 0, to = 1; from < clocks.length; from = to++) {
      const { layer, additive } = clocks[from];
      while (to < clocks.length && !additive && !clocks[to].additive && clocks[to].layer === layer) to++;
      if (additive) this.add(binding, clocks[from]);
      else this.average(binding, clocks, from, to);
    }
  }

  /** What lies below a layer takes part in its average, with the weight that the layer's clips leave of 1. */
  private average(binding: Binding, clocks: readonly Clock[], from: number, to: number): void {
    const { i32 } = this.graph.machine.heap;
    const { array, address } = this.work;
    const { count, address: slots } = binding;
    const samples = VALUES + count * 4;
    const shares = samples + count * 4;
    for (let slot = 0; slot < count; slot++) array[shares + slot] = 1;
    for (let i = from; i < to; i++) {
      const { packed, map, weight } = clocks[i];
      const start = (slots >> 2) + map;
      for (let at = start, end = start + (packed?.lanes.length ?? 0); at < end; at++) array[shares + i32[at]] -= weight;
    }
    for (let i = from; i < to; i++) {
      const { packed, map, weight } = clocks[i];
      if (packed === null || weight === 0) continue;
      this.sample(clocks[i], samples);
      array[1] = weight;
      this.code.kernels.blendLanes(
        address + samples * 8,
        packed.lanes.length,
        slots + map * 4,
        slots,
        address + VALUES * 8,
        address + shares * 8,
        address + 8,
      );
    }
  }

  private add(binding: Binding, clock: Clock): void {
    const { packed, map, weight } = clock;
    if (packed === null || weight === 0) return;
    const { i32 } = this.graph.machine.heap;
    const { array } = this.work;
    const slots = binding.address >> 2;
    const samples = VALUES + binding.count * 4;
    this.sample(clock, samples);
    array[1] = weight;
    for (let lane = 0; lane < packed.lanes.length; lane++) {
      const slot = i32[slots + map + lane];
      const value = VALUES + slot * 4;
      const change = samples + lane * 4;
      if (i32[slots + slot * SLOT + 1] === QUATERNION) turnFurther(array, value, change);
      else for (let i = 0; i < 4; i++) array[value + i] += array[change + i] * weight;
    }
  }

  private write(binding: Binding): void {
    const { handles, poses, worlds, journal } = this.graph;
    const { count, others, lanes, targets, weightRuns } = binding;
    for (let i = 0; i < weightRuns.length; i++) morphStore(this.graph).writeWeights(weightRuns[i], this.work, VALUES);
    const isCareful = journal.recording || worlds.tracksReads;
    if (!isCareful) {
      worlds.writes += this.code.kernels.writePoses(
        binding.address,
        count,
        this.work.address + VALUES * 8,
        handles.rowOfIndex.address,
        poses.positions.address,
        poses.quaternions.address,
        poses.scales.address,
        poses.flags.address,
        worlds.dirty.address,
      );
      if (others.length === 0) return;
    }
    for (let i = 0; i < (isCareful ? count : others.length); i++) {
      const slot = isCareful ? i : others[i];
      this.properties.write(targets[slot], lanes[slot], this.work.array, VALUES + slot * 4);
    }
    this.properties.flush();
  }
}

/** Multiplies the quaternion at `value` by the share `work[1]` of the turn at `change`. */
function turnFurther(work: Float64Array, value: number, change: number): void {
  const sign = work[change + 3] < 0 ? -1 : 1;
  const sine = Math.sqrt(work[change] ** 2 + work[change + 1] ** 2 + work[change + 2] ** 2);
  if (sine === 0) return;
  const angle = Math.atan2(sine, work[change + 3] * sign) * work[1];
  const factor = (sign * Math.sin(angle)) / sine;
  const X = work[change] * factor;
  const Y = work[change + 1] * factor;
  const Z = work[change + 2] * factor;
  const W = Math.cos(angle);
  const x = work[value];
  const y = work[value + 1];
  const z = work[value + 2];
  const w = work[value + 3];
  work[value] = w * X + x * W + y * Z - z * Y;
  work[value + 1] = w * Y + y * W + z * X - x * Z;
  work[value + 2] = w * Z + z * W + x * Y - y * X;
  work[value + 3] = w * W - x * X - y * Y - z * Z;
}
