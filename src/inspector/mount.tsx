import { render } from 'preact';
import { PANELS, panelStyles } from './built-in-panels.ts';
import shell from './shell/shell.css?raw';
import { Shell, type Slots } from './shell/shell.tsx';
import { InspectorContext } from './state/context.ts';
import type { InspectorState } from './state/inspector-state.ts';
import controls from './ui/controls.css?raw';
import lists from './ui/lists.css?raw';
import theme from './ui/theme.css?raw';
import { viewportStyles } from './viewport/index.tsx';

export const HOST_TAG = 'helio-inspector';

/** An application hears none of these from the panels. It does hear releases, which end what it saw begin. */
const KEPT_EVENTS = 'keydown keypress pointerdown mousedown touchstart click dblclick contextmenu wheel'.split(' ');

export interface MountOptions extends Slots {
  /** More style sheets, as text. */
  styles?: readonly string[];
  /** Whether the first panel takes the keyboard. */
  takesFocus?: boolean;
}

/** Shows the inspector over the whole window, and starts it. Returns the function that leaves no trace of it. */
export function mountInspector(
  state: InspectorState,
  { styles = [], takesFocus, ...slots }: MountOptions = {},
): () => void {
  const host = document.createElement(HOST_TAG);
  const root = host.attachShadow({ mode: 'open' });
  // Unlike a <style>, a constructed sheet needs no 'unsafe-inline' of the page's content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync([theme, controls, lists, shell, ...panelStyles, ...viewportStyles, ...styles].join('\n'));
  root.adoptedStyleSheets = [sheet];

  const listening = new AbortController();
  const { signal } = listening;
  const onKeyDown = (event: Event) => state.commands.handleKey(event as KeyboardEvent);
  (state.hosted ? host : window).addEventListener('keydown', onKeyDown, { signal });
  for (const type of state.hosted ? KEPT_EVENTS : []) {
    host.addEventListener(type, (event) => event.stopPropagation(), { passive: true, signal });
  }

  state.panels.add(...PANELS.filter(({ id }) => !state.panels.get(id)));
  state.start();
  (document.body ?? document.documentElement).append(host);
  render(
    <InspectorContext.Provider value={state}>
      <Shell {...slots} />
    </InspectorContext.Provider>,
    root,
  );
  if (takesFocus) (root.querySelector<HTMLElement>('[data-main]') ?? root.querySelector('button'))?.focus();
  return () => {
    listening.abort();
    render(null, root);
    host.remove();
    state.stop();
  };
}
