import type { IconData } from '../ui/icon.tsx';
import type { Notices } from './notices.ts';
import { Registry } from './registry.ts';
import { matchesShortcut } from './shortcuts.ts';

/** Something to do, which menus, buttons, shortcuts and the palette all reach by its id. */
export interface Command {
  /** As `'edit.undo'`. */
  readonly id: string;
  readonly label: string;
  /** What the palette lists it under: `'File'`, `'Edit'`, `'View'`. */
  readonly group: string;
  readonly icon?: IconData;
  /** As `'Mod+Shift+Z'`. The first is the one that is shown. */
  readonly keys?: readonly string[];
  /** Whether its keys also work in a text field. */
  readonly whileTyping?: boolean;
  enabled?(): boolean;
  /** Makes it a toggle. */
  checked?(): boolean;
  /** What it throws, or its promise rejects with, becomes a notice. */
  run(): unknown;
}

export class Commands extends Registry<Command> {
  private readonly notices: Notices;

  constructor(notices: Notices) {
    super();
    this.notices = notices;
  }

  async run(id: string): Promise<void> {
    const command = this.get(id);
    try {
      if (command && isEnabled(command)) await command.run();
    } catch (error) {
      this.notices.error(error);
    }
  }

  /** Runs the command that a key stands for, unless a control has used the key. */
  handleKey(event: KeyboardEvent): void {
    if (event.defaultPrevented || event.isComposing) return;
    const target = event.composedPath()[0] as Element;
    if (target.closest?.('dialog, [role=menu]')) return;
    const typing = target.matches?.('textarea, select, input:not([type=checkbox], [type=range], [type=color])');
    if (['Enter', ' '].includes(event.key) && target.matches?.('button, summary, a, input')) return;
    const bound = this.all.filter(
      ({ keys, whileTyping }) => (whileTyping || !typing) && keys?.some((key) => matchesShortcut(key, event)),
    );
    const command = bound.findLast(isEnabled);
    if (!command) return;
    event.preventDefault();
    this.run(command.id);
  }
}

export const isEnabled = (command: Command): boolean => command.enabled?.() ?? true;
