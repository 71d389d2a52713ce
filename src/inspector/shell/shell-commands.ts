import PanelBottom from '@lucide/icons/icons/panel-bottom';
import PanelLeft from '@lucide/icons/icons/panel-left';
import PanelRight from '@lucide/icons/icons/panel-right';
import Redo from '@lucide/icons/icons/redo-2';
import Undo from '@lucide/icons/icons/undo-2';
import type { Command } from '../state/commands.ts';
import type { InspectorState } from '../state/inspector-state.ts';

export function historyCommands(state: InspectorState): Command[] {
  const step = (verb: 'undo' | 'redo', name: string, icon: Command['icon'], keys: string[]): Command => {
    const next = () => {
      state.revision.value;
      return state.history[`${verb}Labels`].at(-1);
    };
    return {
      id: `edit.${verb}`,
      group: 'Edit',
      icon,
      keys,
      get label() {
        return next() ? `${name}: ${next()}` : name;
      },
      enabled: () => next() !== undefined,
      run: () => state[verb](),
    };
  };
  return [step('undo', 'Undo', Undo, ['Mod+Z']), step('redo', 'Redo', Redo, ['Mod+Shift+Z', 'Mod+Y'])];
}

export function layoutCommands({ panels, theme }: InspectorState): Command[] {
  const docks = [
    ['left', 'Left panel', PanelLeft],
    ['bottom', 'Bottom panel', PanelBottom],
    ['right', 'Right panel', PanelRight],
  ] as const;
  const themes = [
    ['system', 'Theme of the system'],
    ['light', 'Light theme'],
    ['dark', 'Dark theme'],
  ] as const;
  return [
    ...docks.map(([dock, label, icon]) => ({
      id: `dock.${dock}`,
      group: 'Window',
      label,
      icon,
      checked: () => !panels.isFolded(dock),
      run: () => panels.fold(dock, !panels.isFolded(dock)),
    })),
    ...themes.map(([name, label]) => ({
      id: `theme.${name}`,
      group: 'Window',
      label,
      checked: () => theme.value === name,
      run() {
        theme.value = name;
      },
    })),
  ];
}
