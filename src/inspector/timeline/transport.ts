import type { ClipHandle, NodeHandle, Scene } from 'helio-scene';
import { animationsOf } from 'helio-scene/animation';
import { getComponentKinds } from 'helio-scene/debug';
import { lineage } from '../editing/walk.ts';
import { clamp } from '../ui/numbers.ts';

/** Null for a scene that has none: asking for its store would make one, which the scene would then update for good. */
export const animationsIn = (scene: Scene) =>
  getComponentKinds(scene).some(({ name }) => name === 'helio.animation') ? animationsOf(scene) : null;

/** The nearest node, from `node` up, that has an animation. */
export function animatedAbove(scene: Scene, node: NodeHandle | null): NodeHandle | null {
  const animations = animationsIn(scene);
  if (!animations || node === null || !scene.has(node)) return null;
  for (const each of lineage(scene, node)) if (animations.has(each)) return each;
  return null;
}

/** The controls of one clip of one node's animation. Playing is no edit, so it stays out of the history. */
export class Transport {
  readonly clip: ClipHandle;
  private readonly scene: Scene;
  private readonly node: NodeHandle;

  constructor(scene: Scene, node: NodeHandle, clip: ClipHandle) {
    this.scene = scene;
    this.node = node;
    this.clip = clip;
  }

  get duration(): number {
    const { clips } = this.scene;
    return clips.has(this.clip) && clips.getState(this.clip) === 'ready' ? clips.get(this.clip).duration : 0;
  }

  /** Null while the clip is not among those that play. */
  get playback() {
    if (!this.animations.has(this.node)) return null;
    return this.animations.get(this.node)?.playbacks.find(({ clip }) => clip === this.clip) ?? null;
  }

  get time(): number {
    const { playback, duration } = this;
    if (!playback || duration === 0) return 0;
    const { time, loop } = playback;
    if (loop && (time < 0 || time > duration)) return time - Math.floor(time / duration) * duration;
    return clamp(time, 0, duration);
  }

  get isPlaying(): boolean {
    return this.playback !== null && this.animations.isPlaying(this.node, this.clip);
  }

  toggle(): void {
    const { animations, node, playback } = this;
    if (this.isPlaying) animations.pause(node);
    else if (playback && animations.get(node)?.paused && (playback.loop || this.time < this.duration))
      animations.resume(node);
    else animations.play(node, this.clip, { layer: playback?.layer, additive: playback?.additive });
  }

  /** Holds the pose of that moment. */
  seek(time: number): void {
    this.hold();
    this.animations.pause(this.node);
    // A loop takes its very end for its start.
    const end = this.playback?.loop ? this.duration * (1 - 1e-9) : this.duration;
    this.animations.seek(this.node, clamp(time, 0, end), this.clip);
  }

  /** Back to the rest pose. */
  stop(): void {
    this.animations.stop(this.node);
  }

  set(options: { loop?: boolean; speed?: number }): void {
    this.hold();
    const { layer, additive, weight } = this.playback ?? {};
    this.animations.blend(this.node, this.clip, { layer, additive, weight, ...options });
  }

  private get animations() {
    return animationsOf(this.scene);
  }

  private hold(): void {
    if (this.playback) return;
    this.animations.play(this.node, this.clip);
    this.animations.pause(this.node);
  }
}
