import X from '@lucide/icons/icons/x';
import { HelioError, type NodeHandle, Scene, type View } from 'helio-scene';
import type { Renderer } from 'helio-scene/webgpu';
import { HOST_TAG, mountInspector } from './mount.tsx';
import { InspectorState, type Target } from './state/inspector-state.ts';
import { matchesShortcut } from './state/shortcuts.ts';

/** What an inspector looks at. */
export interface InspectorTarget {
  /** The scene to show and edit. */
  scene: Scene;
  /** The view whose frames are explained and timed. */
  view: View;
  /** Adds what the GPU did to the explanations and the statistics. */
  renderer?: Renderer | null;
  /** Where the view is drawn. With it, nodes can be picked and moved in the picture. */
  canvas?: HTMLCanvasElement | null;
}

/** For `attachInspector`. */
export interface InspectorOptions extends InspectorTarget {
  /** Whether the panels show at first. Default: true. */
  open?: boolean;
  /** The key that opens and closes it, as `'F9'` (the default) or `'Mod+Shift+E'`; null for none. */
  shortcut?: string | null;
  /** The panels' colours. Default: `'system'`. */
  theme?: 'system' | 'light' | 'dark';
}

/** The panels over an application's page. */
export interface Inspector {
  /** Whether the panels show. */
  readonly isOpen: boolean;
  /** Shows the panels. */
  open(): void;
  /** A closed inspector has no element, no frame callback and no tracker in the scene. */
  close(): void;
  /** A copy of the selected nodes. */
  getSelection(): NodeHandle[];
  /** Selects these nodes, in place of the others. */
  setSelection(nodes: Iterable<NodeHandle>): void;
  /** Looks at another scene, view, renderer or canvas. What is not given stays. */
  setTarget(changes: Partial<InspectorTarget>): void;
  /** Closes it for good, and gives up its shortcut. */
  dispose(): void;
}

/** Puts the inspector's panels over the page. The application goes on updating and drawing its scene. */
export function attachInspector(options: InspectorOptions): Inspector {
  const target = checkTarget({ renderer: null, canvas: null }, options);
  const { open = true, shortcut = 'F9', theme = 'system' } = options;
  check(typeof open === 'boolean', 'open must be true or false');
  check(shortcut === null || typeof shortcut === 'string', "shortcut must be a key, such as 'F9', or null");
  check(['system', 'light', 'dark'].includes(theme), "theme must be 'system', 'light' or 'dark'");
  if (typeof document === 'undefined') throw new HelioError('UNSUPPORTED', 'the inspector needs a page to show in');

  const state = new InspectorState(target, true);
  const life = new AbortController();
  let unmount: (() => void) | null = null;
  let focusBefore: Element | null = null;

  const checkLive = () => {
    if (life.signal.aborted) throw new HelioError('DISPOSED', 'the inspector was disposed of');
  };
  const show = (takesFocus: boolean) => {
    checkLive();
    if (unmount) return;
    focusBefore = document.activeElement;
    unmount = mountInspector(state, { takesFocus });
  };
  const close = () => {
    const hadFocus = document.activeElement?.localName === HOST_TAG;
    unmount?.();
    unmount = null;
    if (hadFocus) (focusBefore as HTMLElement | null)?.focus?.();
    focusBefore = null;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (!shortcut || event.repeat || !matchesShortcut(shortcut, event)) return;
    event.preventDefault();
    event.stopPropagation();
    if (unmount) close();
    else show(true);
  };

  state.theme.value = theme;
  const keys = shortcut ? [shortcut] : undefined;
  state.commands.add({ id: 'window.close', group: 'Window', label: 'Close the inspector', icon: X, keys, run: close });
  if (open) show(false);
  addEventListener('keydown', onKeyDown, { capture: true, signal: life.signal });

  return {
    get isOpen() {
      return unmount !== null;
    },
    open: () => show(false),
    close,
    getSelection: () => state.selection.nodes.filter((node) => state.scene.has(node)),
    setSelection(nodes) {
      checkLive();
      check(typeof nodes?.[Symbol.iterator] === 'function', 'nodes must be a list of nodes');
      const list = [...nodes];
      const stale = list.findIndex((node) => !state.scene.has(node));
      if (stale >= 0) throw new HelioError('STALE_HANDLE', `nodes[${stale}] is no node of the inspected scene`);
      state.selection.set(list);
    },
    setTarget(changes) {
      checkLive();
      const { scene, view, renderer, canvas } = state;
      const target = checkTarget({ scene, view, renderer, canvas }, changes);
      check(target.scene === scene || target.view !== view, 'another scene needs a view of its own');
      state.setTarget(target);
    },
    dispose() {
      close();
      life.abort();
    },
  };
}

function check(holds: boolean, message: string): void {
  if (!holds) throw new HelioError('INVALID_ARGUMENT', message);
}

function checkTarget(before: Partial<Target>, given: Partial<InspectorTarget>): Target {
  const { scene = before.scene, view = before.view, renderer = before.renderer, canvas = before.canvas } = given ?? {};
  check(scene instanceof Scene, 'the inspector needs { scene, view }, and scene must be a Scene');
  check(typeof view?.explain === 'function', 'view must be a view from scene.createView()');
  check(renderer === null || typeof renderer?.render === 'function', 'renderer must come from createRenderer()');
  check(canvas === null || typeof canvas?.getBoundingClientRect === 'function', 'canvas must be a canvas element');
  return { scene, view, renderer, canvas } as Target;
}
