import type { Signal } from '@preact/signals';
import type { Scene, View } from 'helio-scene';
import type { FrameOptions } from 'helio-scene/webgpu';
import type { ComponentType } from 'preact';
import type { Start } from '../viewport/settings.ts';

/** A scene that the page has open, with what it takes to show it. Only the scene is ever saved. */
export interface SceneDocument {
  /** A file's name, or an example's title. */
  readonly name: string;
  readonly scene: Scene;
  readonly view: View;
  readonly look?: FrameOptions;
  readonly start?: Start;
  /** What the importer left out or repaired. */
  readonly warnings?: Signal<readonly string[]>;
  /** Runs in each frame, before the scene is updated. */
  step?(): void;
  /** Lies over the picture. */
  readonly Controls?: ComponentType;
}

/** Work that the user waits for, and may cancel. */
export interface Task {
  readonly signal: AbortSignal;
  /** `share` is from 0 to 1, if it is known. */
  report(doing: string, share?: number): void;
}
