import { signal } from '@preact/signals';
import type { ComponentType } from 'preact';
import { Registry } from './registry.ts';

export type Dock = 'left' | 'right' | 'bottom';

/** A tab of a dock. It is rendered only while it shows. */
export interface Panel {
  readonly id: string;
  readonly title: string;
  /** For menus, where there is room. */
  readonly longTitle?: string;
  readonly dock: Dock;
  readonly Content: ComponentType;
}

export class Panels extends Registry<Panel> {
  private readonly chosen = signal<Partial<Record<Dock, string>>>({});
  private readonly folded = signal<Record<Dock, boolean>>({ left: false, right: false, bottom: true });

  in(dock: Dock): Panel[] {
    return this.all.filter((panel) => panel.dock === dock);
  }

  /** The tab in front, even if the dock is folded. */
  front(dock: Dock): Panel | null {
    const panels = this.in(dock);
    return panels.find(({ id }) => id === this.chosen.value[dock]) ?? panels[0] ?? null;
  }

  show(id: string): void {
    const panel = this.get(id);
    if (!panel) return;
    this.chosen.value = { ...this.chosen.peek(), [panel.dock]: id };
    this.fold(panel.dock, false);
  }

  isFolded(dock: Dock): boolean {
    return this.folded.value[dock];
  }

  fold(dock: Dock, folded: boolean): void {
    this.folded.value = { ...this.folded.peek(), [dock]: folded };
  }
}
