import type { Scene } from 'helio-scene';
import { createContext } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import type { Command } from './commands.ts';
import type { FrameListener, Phase } from './frames.ts';
import type { InspectorState } from './inspector-state.ts';

export const InspectorContext = createContext<InspectorState | null>(null);

export const useInspector = (): InspectorState => useContext(InspectorContext) as InspectorState;

/** The scene, for a component that is to be rendered again whenever anything in it changes. */
export function useScene(): Scene {
  const state = useInspector();
  state.revision.value;
  return state.scene;
}

/** Calls the latest `listener` in each frame, for as long as the component is there. */
export function useFrame(phase: Phase, listener: FrameListener): void {
  const { frames } = useInspector();
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => frames.add(phase, (seconds) => latest.current(seconds)), [frames, phase]);
}

/** Offers commands for as long as the component is there. `make` is called again when one of `inputs` changes. */
export function useCommands(make: (state: InspectorState) => Command[], inputs: unknown[] = []): void {
  const state = useInspector();
  useLayoutEffect(() => state.commands.add(...make(state)), [state, ...inputs]);
}
