import { signal } from '@preact/signals';
import type { Bounds, NodeHandle } from 'helio-scene';
import type { FrameOptions } from 'helio-scene/webgpu';
import type { InspectorState } from '../state/inspector-state.ts';
import type { ColoringName } from './debug/colorings.ts';
import type { OutlineName } from './debug/outlines.ts';
import type { GizmoMode } from './gizmo/handles.ts';
import type { GizmoPivot, GizmoSpace } from './gizmo/transformer.ts';

export type Tool = 'none' | 'select' | 'marquee' | GizmoMode | 'measure';

/** Where the camera is when a document opens. With none of these, the view keeps the camera that it has. */
export interface Start {
  /** The point to circle. */
  target?: ArrayLike<number>;
  /** What to frame. */
  bounds?: Bounds;
  /** A node with a camera to look through. */
  camera?: NodeHandle;
}

/** What the user has chosen for the viewport. It outlasts a document, and the closing of the inspector. */
export class ViewportSettings {
  /** How the inspector's own renderer draws. With no `clearColor`, it takes the theme's. */
  readonly look = signal<FrameOptions>({});
  /** False while the page drives the view's camera, as an application does. */
  readonly steering = signal(true);
  readonly navigation = signal<'orbit' | 'fly'>('orbit');

  readonly tool = signal<Tool>('move');
  readonly space = signal<GizmoSpace>('world');
  readonly pivot = signal<GizmoPivot>('origin');
  readonly snaps = signal(false);
  /** In world units, radians, and shares of the size. */
  readonly steps = signal<Record<GizmoMode, number>>({ move: 0.1, rotate: Math.PI / 12, scale: 0.1 });

  /** Whether creases and borders are drawn as lines; null leaves that to `look`, or to the application. */
  readonly edges = signal<boolean | null>(null);
  readonly coloring = signal<ColoringName | null>(null);
  readonly outlines = signal<readonly OutlineName[]>([]);
  readonly cellLevel = signal(0);

  private pendingStart: Start | null = null;
  private suggestedStep = this.steps.value.move;

  /** Call it after `setTarget`. It takes effect in the next frame, when the picture has a size. */
  start(start: Start = {}): void {
    this.pendingStart = start;
  }

  /** A round step of some ten pixels at this distance suits a bolt as it does a city. One that the user set stays. */
  suggestStep(distance: number): void {
    const steps = this.steps.peek();
    if (steps.move !== this.suggestedStep) return;
    this.suggestedStep = Number(`1e${Math.round(Math.log10(distance / 100))}`);
    this.steps.value = { ...steps, move: this.suggestedStep };
  }

  takeStart(): Start | null {
    const start = this.pendingStart;
    this.pendingStart = null;
    return start;
  }
}

const settings = new WeakMap<InspectorState, ViewportSettings>();

export function viewportOf(state: InspectorState): ViewportSettings {
  const known = settings.get(state) ?? new ViewportSettings();
  settings.set(state, known);
  return known;
}
