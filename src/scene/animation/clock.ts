import type { Clip } from '../../graph/resources/clip.ts';
import type { Resource } from '../../graph/resources/resource.ts';
import type { Playback } from './animation.ts';
import type { PackedClip } from './packed-clips.ts';

/** A playback that changes in place. */
export class Clock {
  // Each starts as a double, so that V8 gives it a box that it writes into.
  time = 0.5;
  speed = 0.5;
  weight = 0.5;
  fadeTo = 0.5;
  /** 0 while no fade is under way. */
  fadeLeft = 0.5;
  stops: boolean;
  loop: boolean;
  readonly layer: number;
  readonly additive: boolean;
  readonly resource: Resource<Clip>;
  /** Set by a binding; null while the clip is not ready. */
  packed: PackedClip | null = null;
  /** Where the binding keeps the slot of each lane, in words from its start. */
  map = 0;

  constructor(resource: Resource<Clip>, { time, speed, weight, loop, layer, additive, fade }: Playback) {
    this.resource = resource;
    this.time = time;
    this.speed = speed;
    this.weight = weight;
    this.loop = loop;
    this.layer = layer;
    this.additive = additive;
    this.stops = false;
    this.fade(fade?.to ?? weight, fade?.seconds ?? 0, fade?.stops ?? false);
  }

  get hasStopped(): boolean {
    return this.stops && this.fadeLeft === 0;
  }

  /** Whether a clip that does not loop has reached the end that it runs to. `speed` multiplies the clock's own. */
  hasEnded(speed: number): boolean {
    const clip = this.resource.value;
    return !this.loop && clip !== null && (this.speed * speed < 0 ? this.time <= 0 : this.time >= clip.duration);
  }

  fade(to: number, seconds: number, stops: boolean): void {
    this.fadeTo = to;
    this.fadeLeft = seconds;
    this.stops = stops;
    if (seconds === 0) this.weight = to;
  }

  /** A time outside a looping clip wraps round. Its very end stays the end. */
  seek(time: number): void {
    const duration = this.resource.value?.duration;
    if (duration === undefined || (time >= 0 && time <= duration)) this.time = time;
    else this.time = this.loop ? ((time % duration) + duration) % duration || 0 : time < 0 ? 0 : duration;
  }

  /** Goes to where it starts from: for a clip that runs backwards, its end. */
  rewind(speed: number): void {
    this.time = this.speed * speed < 0 ? (this.resource.value?.duration ?? 0) : 0;
  }

  /** Whether `advance` has anything to change. */
  runs(whole: { readonly speed: number }): boolean {
    if (this.fadeLeft > 0) return true;
    const clip = this.resource.value;
    const speed = this.speed * whole.speed;
    if (clip === null || speed === 0) return false;
    return this.loop || (speed < 0 ? this.time > 0 : this.time < clip.duration);
  }

  advance(dt: number, whole: { readonly speed: number }): void {
    if (this.fadeLeft > dt) {
      this.weight += (this.fadeTo - this.weight) * (dt / this.fadeLeft);
      this.fadeLeft -= dt;
    } else {
      this.weight = this.fadeTo;
      this.fadeLeft = 0;
    }
    const clip = this.resource.value;
    if (clip === null) return;
    const { duration } = clip;
    const time = this.time + dt * this.speed * whole.speed;
    if (!this.loop) this.time = time > 0 ? Math.min(time, duration) : 0;
    else if (time >= 0 && time < duration) this.time = time;
    else this.time = ((time % duration) + duration) % duration || 0;
  }

  toPlayback(): Playback {
    const { time, speed, loop, weight, layer, additive, fadeTo, fadeLeft, stops } = this;
    const fade = fadeLeft > 0 ? Object.freeze({ to: fadeTo, seconds: fadeLeft, stops }) : null;
    return Object.freeze({ clip: this.resource.handle, time, speed, loop, weight, layer, additive, fade });
  }
}
