import type { NodeHandle, Scene } from 'helio-scene';
import { getLinks } from 'helio-scene/debug';
import type { InspectorState } from '../state/inspector-state.ts';
import { labelOf, labelOfAll } from './node-look.tsx';
import { inTreeOrder, lineage, topmost } from './walk.ts';

/** A place among the children of `parent`: in front of `before`, or last. */
export interface Place {
  readonly parent: NodeHandle | null;
  readonly before: NodeHandle | null;
}

/** Why the selected nodes cannot go under `parent`, or null if they can. */
export function refusalToMove({ scene, selection }: InspectorState, parent: NodeHandle | null): string | null {
  for (const node of lineage(scene, parent)) {
    if (!selection.has(node)) continue;
    return `${labelOf(scene, node)} cannot go inside ${node === parent ? 'itself' : 'its own descendant'}`;
  }
  return null;
}

/** The selected nodes that have no selected ancestor, in the order of the tree. */
export const selectedTops = ({ scene, selection }: InspectorState): NodeHandle[] =>
  inTreeOrder(scene, topmost(scene, selection.nodes));

/** Puts nodes at a place in the tree, and leaves them where they are in the world. */
export function placeNodes(scene: Scene, nodes: readonly NodeHandle[], place: Place): void {
  const moving = new Set(nodes);
  let { before } = place;
  while (before !== null && moving.has(before)) before = getLinks(scene).nextSibling(before);
  for (const node of nodes) scene.setParent(node, place.parent, { keepWorld: true, before });
}

export function moveSelection(state: InspectorState, place: Place): void {
  const nodes = selectedTops(state);
  if (state.edit(`Move ${labelOfAll(state.scene, nodes)}`, (scene) => placeNodes(scene, nodes, place))) {
    state.selection.set(state.selection.nodes);
  }
}

/** Where the selection goes by one step up or down among its siblings, out of its parent, or into the sibling above. */
export function placeAfterStep(state: InspectorState, step: 'up' | 'down' | 'out' | 'in'): Place | null {
  const { scene } = state;
  const { nextSibling } = getLinks(scene);
  const nodes = selectedTops(state);
  const parent = scene.getParent(nodes[0]);
  if (step === 'out') return parent === null ? null : { parent: scene.getParent(parent), before: nextSibling(parent) };
  if (step === 'down') {
    const below = nextSibling(nodes.findLast((node) => scene.getParent(node) === parent) as NodeHandle);
    return below === null ? null : { parent, before: nextSibling(below) };
  }
  const siblings = parent === null ? scene.getRoots() : scene.getChildren(parent);
  const above = siblings[siblings.indexOf(nodes[0]) - 1];
  if (above === undefined) return null;
  return step === 'up' ? { parent, before: above } : { parent: above, before: null };
}
