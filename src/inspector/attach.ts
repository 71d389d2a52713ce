import X from '@lucide/icons/icons/x';
import { HelioError, type NodeHandle, type Scene, type View } from 'helio-scene';
import type { Renderer } from 'helio-scene/webgpu';
import { mountInspector } from './mount.tsx';
import { InspectorState, type Target } from './state/inspector-state.ts';

/** What an inspector looks at. */
export interface InspectorTarget {
  scene: Scene;
  /** The view whose frames are explained and timed. */
  view: View;
  /** Adds what the GPU did to the explanations and the statistics. */
  renderer?: Renderer | null;
  /** Where the view is drawn. With it, nodes can be picked and moved in the picture. */
  canvas?: HTMLCanvasElement | null;
}

export interface InspectorOptions extends InspectorTarget {
  /** Default: true. */
  open?: boolean;
  /** Default: `'system'`. */
  theme?: 'system' | 'light' | 'dark';
}

/** The panels over an application's page. */
export interface Inspector {
  readonly isOpen: boolean;
  open(): void;
  /** A closed inspector has no element, no frame callback and no tracker in the scene. */
  close(): void;
  /** A copy of the selected nodes. */
  getSelection(): NodeHandle[];
  setSelection(nodes: Iterable<NodeHandle>): void;
  /** Looks at another scene, view, renderer or canvas. What is not given stays. */
  setTarget(changes: Partial<InspectorTarget>): void;
  dispose(): void;
}

/** Puts the inspector's panels over the page. The application goes on updating and drawing its scene. */
export function attachInspector(options: InspectorOptions): Inspector {
  const { scene, view, renderer = null, canvas = null, open = true, theme = 'system' } = options;
  const state = new InspectorState({ scene, view, renderer, canvas }, true);
  state.theme.value = theme;
  let unmount: (() => void) | null = null;
  let disposed = false;

  const inspector: Inspector = {
    get isOpen() {
      return unmount !== null;
    },
    open() {
      if (disposed) throw new HelioError('DISPOSED', 'the inspector was disposed of');
      unmount ??= mountInspector(state);
    },
    close() {
      unmount?.();
      unmount = null;
    },
    getSelection: () => [...state.selection.nodes],
    setSelection: (nodes) => state.selection.set(nodes),
    setTarget: (changes) => state.setTarget(changes as Partial<Target>),
    dispose() {
      inspector.close();
      disposed = true;
    },
  };
  state.commands.add({
    id: 'window.close',
    group: 'Window',
    label: 'Close the inspector',
    icon: X,
    run: inspector.close,
  });
  if (open) inspector.open();
  return inspector;
}
