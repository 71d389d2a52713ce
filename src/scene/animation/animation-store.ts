import type { ClipHandle, NodeHandle } from '../../base/handles.ts';
import type { ComponentStore } from '../../graph/components/component-store.ts';
import type { Animation, AnimationOptions, PlaybackOptions } from './animation.ts';

/** A clip's handle, or its name among an animation's `clips`. */
export type ClipChoice = ClipHandle | string;

/** How a clip is to play. What is left out stays as it is if the clip plays already, but for `weight`. */
export interface PlayOptions extends Omit<PlaybackOptions, 'clip' | 'fade'> {
  /** The seconds that the weights take to change. Default: 0. */
  fade?: number;
}

/** The animations of a scene, and their controls. An edit shows in the next `scene.update`, whatever its `dt`. */
export interface AnimationStore extends ComponentStore<AnimationOptions, Animation> {
  /** One for each of the animation's `clips`; `''` for one that has no name, or is not ready. */
  clipNames(node: NodeHandle): string[];
  /**
   * Plays a clip, by default the first, in place of the others on its layer; with `fade`, as a
   * cross-fade. It goes on if it is playing, and starts again if it has ended. It ends a pause.
   * A node with no animation gets one, and is its target 0.
   */
  play(node: NodeHandle, clip?: ClipChoice, options?: PlayOptions): void;
  /** Starts a clip beside the others, or changes how it plays. It is cheap enough to set a weight or a speed in every frame. */
  blend(node: NodeHandle, clip: ClipChoice, options?: PlayOptions): void;
  /** Ends one clip, or all; at once, if paused. What no clip moves any longer goes back to what it was before. */
  stop(node: NodeHandle, clip?: ClipChoice | null, options?: { fade?: number }): void;
  /** Stops the node's clocks and fades, and holds its pose. */
  pause(node: NodeHandle): void;
  /** Goes on after `pause`. */
  resume(node: NodeHandle): void;
  /** Sets the time of one clip that is playing, or of all, in seconds. */
  seek(node: NodeHandle, time: number, clip?: ClipChoice): void;
  /** Whether the clip, or any, is playing: neither paused, nor at its end, nor fading out to stop. */
  isPlaying(node: NodeHandle, clip?: ClipChoice): boolean;
}
