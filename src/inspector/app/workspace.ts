import { batch, signal } from '@preact/signals';
import { Scene } from 'helio-scene';
import { historyOf } from 'helio-scene/edit';
import { InspectorState } from '../state/inspector-state.ts';
import { viewportOf } from '../viewport/settings.ts';
import type { SceneDocument, Task } from './document.ts';

/** What the user is waiting for. */
export interface Progress {
  readonly title: string;
  readonly doing: string;
  readonly share?: number;
  cancel(): void;
}

export type Answer = 'save' | 'discard' | 'cancel';

/** What the page asks of the user. It shows one at a time. */
export type Prompt =
  | { readonly kind: 'gallery' }
  | { readonly kind: 'warnings' }
  | { readonly kind: 'choose'; readonly paths: readonly string[]; choose(path: string): void }
  | { readonly kind: 'unsaved'; answer(answer: Answer): void };

function blankDocument(): SceneDocument {
  const scene = new Scene();
  return { name: '', scene, view: scene.createView() };
}

/** The one document that the page has open, and the ways by which another takes its place. */
export class Workspace {
  readonly state: InspectorState;
  readonly document = signal(blankDocument());
  readonly progress = signal<Progress | null>(null);
  readonly prompt = signal<Prompt | null>(null);
  private readonly savedAt = signal(0);

  constructor() {
    const { scene, view } = this.document.peek();
    this.state = new InspectorState({ scene, view, renderer: null, canvas: null }, false);
    this.state.frames.add('input', () => this.document.peek().step?.());
  }

  get isBlank(): boolean {
    return this.document.value.name === '';
  }

  /** What animations, scripts and a re-import change is no part of the history, and is no work of the user's. */
  get isUnsaved(): boolean {
    this.state.revision.value;
    return historyOf(this.document.value.scene).revision !== this.savedAt.value;
  }

  /** A question that is still open counts as cancelled. */
  ask(prompt: Prompt | null): void {
    const earlier = this.prompt.peek();
    this.prompt.value = prompt;
    if (earlier?.kind === 'unsaved') earlier.answer('cancel');
  }

  markSaved(revision: number): void {
    this.savedAt.value = revision;
  }

  /** Shows its progress, and ends any task before it. If it is cancelled, the result is null and goes to `discard`. */
  async run<T>(title: string, work: (task: Task) => Promise<T>, discard?: (result: T) => void): Promise<T | null> {
    this.progress.peek()?.cancel();
    const control = new AbortController();
    const { signal: ended } = control;
    const cancel = () => {
      control.abort();
      this.progress.value = null;
    };
    const report = (doing: string, share?: number) => {
      if (!ended.aborted) this.progress.value = { title, doing, share, cancel };
    };
    report('');
    try {
      const result = await work({ signal: ended, report });
      if (!ended.aborted) return result;
      discard?.(result);
    } catch (error) {
      if (!ended.aborted) throw error;
    } finally {
      if (!ended.aborted) cancel();
    }
    return null;
  }

  /** Until `open` has succeeded, the old document stays as it is. Returns null if the user cancelled. */
  async replace<T extends SceneDocument>(name: string, open: (task: Task) => Promise<T>): Promise<T | null> {
    const next = await this.run(`Opening ${name}`, open, ({ scene }) => scene.dispose());
    if (next) this.show(next);
    return next;
  }

  show(next: SceneDocument): void {
    const { state } = this;
    const viewport = viewportOf(state);
    const old = this.document.peek();
    batch(() => {
      for (const notice of state.notices.all) state.notices.dismiss(notice);
      this.document.value = next;
      this.savedAt.value = historyOf(next.scene).revision;
      state.setTarget({ scene: next.scene, view: next.view });
      viewport.look.value = next.look ?? {};
      viewport.start(next.start);
    });
    // Once the panels have been rendered again, and have let go of it.
    setTimeout(() => old.scene.dispose());
  }
}
