import type { NodeHandle, Scene } from 'helio-scene';
import type { InspectorState } from '../state/inspector-state.ts';
import { labelOfAll } from './node-look.tsx';

/** Sets `what` of every selected node, as one step; with `continues`, as part of the step before. */
export function editSelection(
  state: InspectorState,
  what: string,
  edit: (scene: Scene, node: NodeHandle) => void,
  continues = false,
): boolean {
  const nodes = state.selection.nodes.filter((node) => state.scene.has(node));
  const editAll = (scene: Scene) => {
    for (const node of nodes) edit(scene, node);
  };
  return state.edit(`${what} of ${labelOfAll(state.scene, nodes)}`, editAll, { merge: continues });
}
