import { computed, effect, untracked } from '@preact/signals';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useCommands, useInspector } from '../state/context.ts';
import { viewportCommands } from './commands.ts';
import { HeadsUp } from './heads-up.tsx';
import { Layer } from './layer.ts';
import { Picture } from './picture.ts';
import { Session, sessionOf } from './session.ts';
import { viewportOf } from './settings.ts';
import { ToolsPanel } from './tools/tools-panel.tsx';
import css from './viewport.css?raw';

export { ViewportToolbar } from './toolbar.tsx';

/** Style sheets, as text. */
export const viewportStyles: string[] = [css];

/** The picture, and what lies over it. */
export function Viewport() {
  const state = useInspector();
  const canvas = useRef<HTMLCanvasElement>(null);
  const lines = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const surface = useRef<HTMLDivElement>(null);
  const [picture, setPicture] = useState<Picture | null>(null);
  const current = sessionOf(state);
  const session = current.value;
  const settings = viewportOf(state);

  useLayoutEffect(() => {
    const made = new Picture(state, canvas.current as HTMLCanvasElement);
    const [scene, view] = [computed(() => state.scene), computed(() => state.view)];
    const layers = [lines, overlay].map((each) => new Layer(each.current as HTMLCanvasElement, each === lines));
    setPicture(made);
    // An effect runs within `setTarget`, while the scene that is left still lives. Rendering would come too late.
    const stop = effect(() => {
      scene.value;
      view.value;
      const begun = untracked(() => new Session(state, made, surface.current as HTMLElement, layers));
      current.value = begun;
      return () => {
        current.value = null;
        begun.dispose();
      };
    });
    const removePanel = state.panels.add({ id: 'tools', title: 'Tools', dock: 'right', Content: ToolsPanel });
    return () => {
      removePanel();
      stop();
      made.dispose();
    };
  }, [state]);
  useCommands(() => (session ? viewportCommands(session) : []), [session, settings.steering.value]);

  const drawsItself = session?.drawsItself ?? !state.hosted;
  return (
    <div class={drawsItself ? 'viewport own' : 'viewport'} data-tool={settings.tool.value}>
      <canvas ref={canvas} class="viewport-picture" />
      <canvas ref={lines} />
      <canvas ref={overlay} />
      <div
        ref={surface}
        class="viewport-surface"
        role="application"
        aria-label="Picture"
        aria-description={KEYS}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys steer the camera and aim the tools
        tabIndex={0}
      />
      {session && <HeadsUp session={session} fault={drawsItself ? (picture?.fault.value ?? null) : null} />}
    </div>
  );
}

const KEYS = 'Arrows circle, with Shift they slide, and plus and minus zoom. Enter selects what is in the middle.';
