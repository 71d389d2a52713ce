import { batch, type Signal, signal } from '@preact/signals';
import type { HelioError, Scene, View } from 'helio-scene';
import {
  type Changes,
  type ChangeTracker,
  historyOf,
  type SceneHistory,
  type TransactionOptions,
  trackChanges,
} from 'helio-scene/edit';
import type { Renderer } from 'helio-scene/webgpu';
import type { ResourceRef } from '../resources/resource-kinds.ts';
import { Commands } from './commands.ts';
import { Frames } from './frames.ts';
import { Notices } from './notices.ts';
import { Panels } from './panels.ts';
import { Selection } from './selection.ts';

export type Theme = 'system' | 'light' | 'dark';

/** What is inspected. */
export interface Target {
  readonly scene: Scene;
  readonly view: View;
  /** Null where there is no WebGPU. */
  readonly renderer: Renderer | null;
  /** Where the view is drawn. */
  readonly canvas: HTMLCanvasElement | null;
}

/** How often the panels catch up with a scene that runs. Numbers that change faster cannot be read. */
const POLL_SECONDS = 0.1;

/** All that the parts of an inspector share. A component that reads a member is rendered again when it changes. */
export class InspectorState {
  /** Whether an application's own page and frame loop are underneath, as with `attachInspector`. */
  readonly hosted: boolean;
  readonly selection = new Selection();
  /** What the Resources panel shows. */
  readonly resource = signal<ResourceRef | null>(null);
  readonly notices = new Notices();
  readonly commands = new Commands(this.notices);
  readonly panels = new Panels();
  readonly frames = new Frames((error) => this.fail(error));
  readonly theme = signal<Theme>('system');
  /** Rises when anything in the scene has changed: at once after `edit`, and else within a tenth of a second. */
  readonly revision = signal(0);
  /** Rises with each edit, undo and redo that is made through the inspector. */
  readonly edits = signal(0);
  /** Whether the application has disposed of the scene or the view, and not yet given another. */
  readonly isGone = signal(false);
  private readonly target: Signal<Target>;
  private readonly changeListeners = new Set<(changes: Changes) => void>();
  private tracker: ChangeTracker | null = null;
  private sincePoll = 0;

  constructor(target: Target, hosted: boolean) {
    this.target = signal(target);
    this.hosted = hosted;
    this.frames.add('overlay', (seconds) => {
      this.sincePoll += seconds;
      if (this.sincePoll >= POLL_SECONDS && !this.isGone.peek()) this.catchUp();
    });
  }

  get scene(): Scene {
    return this.target.value.scene;
  }

  get history(): SceneHistory {
    return historyOf(this.scene);
  }

  get view(): View {
    return this.target.value.view;
  }

  get renderer(): Renderer | null {
    return this.target.value.renderer;
  }

  get canvas(): HTMLCanvasElement | null {
    return this.target.value.canvas;
  }

  /** Changes the parts that are given. */
  setTarget(changes: Partial<Target>): void {
    const before = this.target.peek();
    const after = { ...before, ...changes };
    batch(() => {
      this.target.value = after;
      this.isGone.value = false;
      if (after.scene === before.scene) return;
      this.selection.clear();
      this.resource.value = null;
      this.tracker?.dispose();
      this.tracker &&= trackChanges(after.scene);
      this.revision.value++;
    });
  }

  /** Makes an edit that can be undone. If it is refused, a notice says why, and the result is false. */
  edit(label: string, edit: (scene: Scene) => void, options: Pick<TransactionOptions, 'merge'> = {}): boolean {
    return this.attempt((scene) => historyOf(scene).transaction(() => edit(scene), { label, ...options }));
  }

  undo(): void {
    this.attempt((scene) => historyOf(scene).undo());
  }

  redo(): void {
    this.attempt((scene) => historyOf(scene).redo());
  }

  /** Tells of each batch of changes, before `revision` rises. Returns the function that stops it. */
  onChanges(listener: (changes: Changes) => void): () => void {
    this.changeListeners.add(listener);
    return () => void this.changeListeners.delete(listener);
  }

  /** Brings the panels up to date with the scene now. */
  catchUp(): void {
    this.sincePoll = 0;
    const changes = this.tracker?.poll();
    if (!changes || Object.values(changes).every(({ length }) => length === 0)) return;
    const { scene } = this.target.peek();
    batch(() => {
      if (changes.destroyed.length > 0) this.selection.keep((node) => scene.has(node));
      for (const listener of this.changeListeners) listener(changes);
      this.revision.value++;
    });
  }

  /** Starts to follow the scene. Until then, and after `stop`, the inspector costs the scene nothing. */
  start(): void {
    const { scene } = this.target.peek();
    this.tracker ??= trackChanges(scene);
    this.selection.keep((node) => scene.has(node));
    this.frames.start();
  }

  stop(): void {
    this.frames.stop();
    this.tracker?.dispose();
    this.tracker = null;
  }

  private fail(error: unknown): void {
    if (this.hosted && (error as HelioError | null)?.code === 'DISPOSED') this.isGone.value = true;
    else this.notices.error(error);
  }

  private attempt(edit: (scene: Scene) => void): boolean {
    try {
      edit(this.target.peek().scene);
    } catch (error) {
      this.notices.error(error);
      return false;
    }
    batch(() => {
      this.edits.value++;
      this.revision.value++;
      this.catchUp();
    });
    return true;
  }
}
