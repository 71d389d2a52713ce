import type { NodeHandle, Scene } from 'helio-scene';
import { isolate, showAll } from 'helio-scene/cad';
import type { InspectorState } from '../state/inspector-state.ts';
import { NodeSet } from '../state/node-set.ts';
import { labelOfAll } from './node-look.tsx';

/** "Show all" brings these back, and leaves alone what the file or the application keeps hidden. */
const hiddenByUser = new WeakMap<Scene, NodeSet>();

export function setShown(state: InspectorState, nodes: readonly NodeHandle[], shown: boolean): void {
  const hidden = hiddenByUser.get(state.scene) ?? new NodeSet();
  hiddenByUser.set(state.scene, hidden);
  state.edit(`${shown ? 'Show' : 'Hide'} ${labelOfAll(state.scene, nodes)}`, (scene) => {
    for (const node of nodes) {
      if (!shown && scene.getVisible(node)) hidden.add(node);
      scene.setVisible(node, shown);
    }
  });
}

export function isolateSelection(state: InspectorState, ghost: boolean): void {
  const { nodes } = state.selection;
  state.edit(`Isolate ${labelOfAll(state.scene, nodes)}`, (scene) => isolate(scene, nodes, { ghost }));
}

export function showEverything(state: InspectorState): void {
  state.edit('Show all', (scene) => {
    showAll(scene);
    for (const node of hiddenByUser.get(scene)?.nodes ?? []) {
      if (scene.has(node) && !scene.getVisible(node)) scene.setVisible(node, true);
    }
  });
}
