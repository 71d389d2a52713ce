import { render } from 'preact';
import shell from './shell/shell.css?raw';
import { Shell, type Slots } from './shell/shell.tsx';
import { InspectorContext } from './state/context.ts';
import type { InspectorState } from './state/inspector-state.ts';
import controls from './ui/controls.css?raw';
import theme from './ui/theme.css?raw';
import { viewportStyles } from './viewport/index.tsx';

export interface MountOptions extends Slots {
  /** More style sheets, as text. */
  styles?: readonly string[];
}

/** Shows the inspector over the whole window, and starts it. Returns the function that leaves no trace of it. */
export function mountInspector(state: InspectorState, { styles = [], ...slots }: MountOptions = {}): () => void {
  const host = document.createElement('helio-inspector');
  const root = host.attachShadow({ mode: 'open' });
  // Unlike a <style>, a constructed sheet needs no 'unsafe-inline' of the page's content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync([theme, controls, shell, ...viewportStyles, ...styles].join('\n'));
  root.adoptedStyleSheets = [sheet];

  // An application keeps the keys that are pressed on its page, and hears none that are typed into the panels.
  const listening = new AbortController();
  const onKeyDown = (event: Event) => {
    state.commands.handleKey(event as KeyboardEvent);
    if (state.hosted) event.stopPropagation();
  };
  (state.hosted ? host : window).addEventListener('keydown', onKeyDown, { signal: listening.signal });

  state.start();
  document.body.append(host);
  render(
    <InspectorContext.Provider value={state}>
      <Shell {...slots} />
    </InspectorContext.Provider>,
    root,
  );
  return () => {
    listening.abort();
    render(null, root);
    host.remove();
    state.stop();
  };
}
