import type { NodeHandle } from '../../base/handles.ts';
import type { Animation, Lane, Playback } from './animation.ts';
import { Binding, type Resting } from './binding.ts';
import { Clock } from './clock.ts';
import type { Mixer } from './mixer.ts';
import { keyed } from './packed-clips.ts';

/** One node's animation as it plays. */
export class Player {
  readonly node: NodeHandle;
  /** Those of its fields that do not change in place. */
  value: Animation;
  /** In the order of their layers. */
  clocks: Clock[] = [];
  speed = 0.5;
  paused = false;
  /** Since the store last took a value. */
  hasChanged = false;
  /** Edited since it last posed its targets. */
  unposed = true;
  /** The clocks, or their targets, are not those of the binding. */
  unbound = true;
  /** The copies of an asset's materials that were made for this node, each with its original. */
  readonly ownMaterials = new Map<number, number>();
  private binding: Binding | null = null;
  /** Whether the rest values in `value` are newer than the binding's. */
  private restIsGiven = true;
  private readonly mixer: Mixer;

  constructor(mixer: Mixer, node: NodeHandle, value: Animation) {
    this.mixer = mixer;
    this.node = node;
    this.value = value;
    this.load(value);
  }

  load(value: Animation): void {
    this.value = value;
    this.speed = value.speed;
    this.paused = value.paused;
    this.clocks = value.playbacks.map((playback) => this.clockOf(playback));
    this.hasChanged = false;
    this.unposed = this.unbound = this.restIsGiven = true;
    this.dropStopped();
  }

  clockOf(playback: Playback): Clock {
    return new Clock(this.mixer.graph.library.clips.resource(playback.clip), playback);
  }

  toAnimation(): Animation {
    const { value, binding, paused } = this;
    const playbacks = Object.freeze(this.clocks.map((clock) => clock.toPlayback()));
    return { ...value, playbacks, paused, rest: this.restIsGiven || !binding ? value.rest : binding.toRest() };
  }

  /** Whether time changes anything. */
  runs(): boolean {
    const { clocks } = this;
    for (let i = 0; !this.paused && i < clocks.length; i++) if (clocks[i].runs(this)) return true;
    return false;
  }

  advance(dt: number): void {
    const { clocks } = this;
    for (let i = 0; i < clocks.length; i++) clocks[i].advance(dt, this);
    this.hasChanged = this.unposed = true;
    this.dropStopped();
  }

  dropStopped(): void {
    const { clocks } = this;
    for (let i = clocks.length - 1; i >= 0; i--) {
      if (!clocks[i].hasStopped) continue;
      clocks.splice(i, 1);
      this.unbound = this.hasChanged = true;
    }
  }

  /** Also when a clip was replaced, or became ready. */
  needsBinding(): boolean {
    const { clocks } = this;
    for (let i = 0; !this.unbound && i < clocks.length; i++) {
      const { resource, packed } = clocks[i];
      if (resource.value !== (packed === null ? null : packed.clip)) this.unbound = true;
    }
    return this.unbound;
  }

  /** What no clip moves any longer goes back to rest. */
  bind(): void {
    const { mixer, binding: old } = this;
    const resting = new Map<string, Resting>();
    for (const each of old?.resting() ?? []) resting.set(each.lane.key, each);
    const left: Resting[] = [];
    for (const rest of this.restIsGiven ? this.value.rest : []) {
      const given = { lane: keyed(rest), handle: this.handleOf(rest), value: rest.value };
      const known = resting.get(given.lane.key);
      if (known && known.handle !== given.handle) left.push(known);
      resting.set(given.lane.key, given);
    }
    this.binding = new Binding(mixer, this.clocks, (lane) => this.handleOf(lane), resting);
    old?.dispose();
    for (const { lane, handle, value } of [...left, ...resting.values()]) {
      mixer.properties.write(handle, lane, Float64Array.from(value), 0);
    }
    mixer.properties.flush();
    this.unbound = this.restIsGiven = false;
    this.unposed = this.hasChanged = true;
  }

  pose(): void {
    this.unposed = false;
    this.mixer.pose(this.binding as Binding, this.clocks);
  }

  dispose(): void {
    this.binding?.dispose();
    this.binding = null;
    this.unposed = false;
  }

  private handleOf({ target, property }: Lane): number {
    const { targets, materials } = this.value;
    if (property.startsWith('material.')) return materials[target] ?? 0;
    const node = targets.length === 0 && target === 0 ? this.node : (targets[target] ?? 0);
    // The kernels trust that a handle has a place in the table of rows.
    return this.mixer.graph.handles.wasIssued(node) ? node : 0;
  }
}
