import Search from '@lucide/icons/icons/search';
import Sun from '@lucide/icons/icons/sun';
import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { EditCommands, SELECTION_MENU } from '../editing/edit-commands.tsx';
import { useCommands, useInspector } from '../state/context.ts';
import { CommandButton, Divider } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { MenuButton } from '../ui/menu.tsx';
import { Viewport, ViewportToolbar } from '../viewport/index.tsx';
import { Dock } from './dock.tsx';
import { useKeptFocus } from './kept-focus.ts';
import { NoticeList } from './notice-list.tsx';
import { Palette } from './palette.tsx';
import { historyCommands, layoutCommands } from './shell-commands.ts';

/** What a page adds to the inspector. All of it can call `useInspector`. */
export interface Slots {
  /** The first menus of the top bar. */
  menu?: ComponentChildren;
  /** The middle of the top bar. */
  title?: ComponentChildren;
  /** In the stage, under the viewport's overlays: the page's canvas. */
  stage?: ComponentChildren;
  /** Over everything: a gallery, a drop target, dialogs. */
  overlay?: ComponentChildren;
}

const EDIT_MENU = ['edit.undo', 'edit.redo', '-', ...SELECTION_MENU, '-', 'tree.search', 'edit.deselect'];

export function Shell({ menu, title, stage, overlay }: Slots) {
  const state = useInspector();
  const root = useRef<HTMLDivElement>(null);
  const [showsPalette, showPalette] = useState(false);
  const panels = state.panels.all;

  useCommands(() => [
    ...historyCommands(state),
    ...layoutCommands(state),
    {
      id: 'window.commands',
      group: 'Window',
      label: 'Commands',
      icon: Search,
      keys: ['Mod+K', '?'],
      run: () => showPalette(true),
    },
  ]);
  useCommands(
    () =>
      panels.map(({ id, title, longTitle = title }, i) => ({
        id: `panel.${id}`,
        group: 'Window',
        label: longTitle,
        keys: i < 9 ? [`Alt+${i + 1}`] : undefined,
        run() {
          state.panels.show(id);
          requestAnimationFrame(() => {
            const panel = root.current?.querySelector<HTMLElement>(`#panel-${id}`);
            (panel?.querySelector<HTMLElement>('[data-main]') ?? panel)?.focus();
          });
        },
      })),
    [panels],
  );

  useKeptFocus(root);

  const windowMenu = [
    ...panels.map(({ id }) => `panel.${id}`),
    ...['-', 'dock.left', 'dock.bottom', 'dock.right'],
    ...['-', 'theme.system', 'theme.light', 'theme.dark', '-', 'window.commands'],
  ];
  if (state.isGone.value) {
    return (
      <div ref={root} class="inspector" data-theme={state.theme.value} lang="en">
        <header class="top-bar">
          <div class="title grow" role="status">
            The application has disposed of the scene or the view that was inspected.
          </div>
          <CommandButton id="window.close" />
        </header>
      </div>
    );
  }
  return (
    <div ref={root} class="inspector" data-theme={state.theme.value} lang="en" tabIndex={-1}>
      {/* First, so that a later command of the same key wins while it is enabled. */}
      <EditCommands />
      <header class="top-bar">
        <div class="bar-side">
          <h1 class="brand">
            <Icon of={Sun} />
            Helio
          </h1>
          {menu}
          <MenuButton label="Edit" items={EDIT_MENU} />
          <MenuButton label="Window" items={windowMenu} />
          <Divider />
          <CommandButton id="edit.undo" />
          <CommandButton id="edit.redo" />
        </div>
        <div class="title">{title}</div>
        <div class="bar-side bar-end">
          <CommandButton id="window.commands" />
          <CommandButton id="window.close" />
        </div>
      </header>
      <Dock name="left" />
      <section class="centre" aria-label="Viewport">
        <div class="toolbar">
          <ViewportToolbar />
        </div>
        <div class={state.hosted ? 'stage' : 'stage own'}>
          {stage}
          <Viewport />
        </div>
        <NoticeList />
      </section>
      <Dock name="right" />
      <Dock name="bottom" />
      {overlay}
      {showsPalette && <Palette onClose={() => showPalette(false)} />}
    </div>
  );
}
