import { checkBoolean, checkColor, checkName, checkObject } from '../../base/arguments.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { graphOf } from '../../scene/graph-of.ts';
import type { Subtrees } from '../../scene/parts/subtrees.ts';
import { distinctNodes } from '../../scene/parts/subtrees.ts';
import type { Scene } from '../../scene/scene.ts';
import { type DisplayMode, displayIn } from './display.ts';
import { highlightsIn } from './highlights.ts';

/** For `isolate`. */
export interface IsolateOptions {
  /** Draws all else as ghosts, and does not hide it. Default: false. */
  ghost?: boolean;
}

/** For `highlight`. */
export interface HighlightOptions {
  /** Which set to replace, so that a selection and a hover leave each other alone. Default: `'default'`. */
  name?: string;
  /** Linear, and mixed over the shaded colour by its alpha. Default: orange, at 0.6. */
  color?: ArrayLike<number>;
}

const ORANGE = [1, 0.35, 0.02, 0.6];

function mark(scene: Scene, nodes: Subtrees, mode: DisplayMode): void {
  const graph = graphOf(scene);
  graph.assertLive();
  displayIn(graph).mark(distinctNodes(graph, nodes), mode);
}

/** Takes subtrees out of every view and query. Their lights shine on, and `scene.getVisible` stays as it is. */
export const hide = (scene: Scene, nodes: Subtrees): void => mark(scene, nodes, 'hidden');

/** Makes subtrees see-through context, which casts no shadow, and which picks and queries pass through. */
export const ghost = (scene: Scene, nodes: Subtrees): void => mark(scene, nodes, 'ghosted');

/** Shows subtrees again, also inside one that is hidden or ghosted, or outside of what is isolated. */
export const show = (scene: Scene, nodes: Subtrees): void => mark(scene, nodes, 'shown');

/** Shows these subtrees and nothing else, in place of all that was hidden or ghosted. It costs only what they hold. */
export function isolate(scene: Scene, nodes: Subtrees, options: IsolateOptions = {}): void {
  const graph = graphOf(scene);
  const rest = checkBoolean('ghost', checkObject('options', options).ghost ?? false) ? 'ghosted' : 'hidden';
  graph.assertLive();
  displayIn(graph).reset(rest, new Map(Array.from(distinctNodes(graph, nodes), (node) => [node, 'shown'])));
}

/** Ends all hiding, ghosting and isolating. Highlights stay, and so does what `scene.setVisible` hid. */
export function showAll(scene: Scene): void {
  const graph = graphOf(scene);
  graph.assertLive();
  if (graph.plugs.display) displayIn(graph).reset('shown', new Map());
}

/** What `hide`, `ghost` and `isolate` have made of a node, whatever `scene.isVisible` says. */
export function getDisplayMode(scene: Scene, node: NodeHandle): DisplayMode {
  const graph = graphOf(scene);
  const row = graph.handles.row(node);
  return graph.plugs.display ? displayIn(graph).modeOf(row) : 'shown';
}

/** Highlights these subtrees in place of the last ones of the same name; `[]` clears. `scene.getHighlight` stays as it is. */
export function highlight(scene: Scene, nodes: Subtrees, options: HighlightOptions = {}): void {
  const graph = graphOf(scene);
  const { name = 'default', color = ORANGE } = checkObject('options', options);
  graph.assertLive();
  highlightsIn(graph).set(checkName('name', name), distinctNodes(graph, nodes), checkColor('color', color));
}
