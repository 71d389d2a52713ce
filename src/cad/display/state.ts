import { checkArray, checkChoice, checkColor, checkName, checkObject, checkString } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type { NodeHandle } from '../../base/handles.ts';
import type { Color } from '../../base/vectors.ts';
import { graphOf } from '../../scene/graph-of.ts';
import type { Scene } from '../../scene/scene.ts';
import { type DisplayMode, displayIn, type Marks } from './display.ts';
import { highlightsIn, MAX_HIGHLIGHT_SETS, tooManySets } from './highlights.ts';

/** All that is hidden, ghosted, isolated and highlighted, as JSON. Nodes are named by their persistent ids. */
export type DisplayState = {
  /** How a node shows if neither it nor an ancestor is in one of the lists. Otherwise the nearest of those decides. */
  rest: DisplayMode;
  /** The roots of subtrees that show. */
  shown: string[];
  /** The roots of subtrees that are ghosts. */
  ghosted: string[];
  /** The roots of subtrees that are hidden. */
  hidden: string[];
  /** Where they overlap, the later one shows. */
  highlights: { name: string; color: Color; nodes: string[] }[];
};

const MODES = ['shown', 'ghosted', 'hidden'] as const;

/** A copy, whose size follows the nodes that were named in calls, and not their subtrees. */
export function getDisplayState(scene: Scene): DisplayState {
  const graph = graphOf(scene);
  graph.assertLive();
  // Asking must not make the display, which takes bits for every node.
  const { rest, marks } = graph.plugs.display
    ? displayIn(graph)
    : { rest: 'shown' as const, marks: new Map() as Marks };
  const idsOf = (nodes: Iterable<NodeHandle>) =>
    [...nodes].filter((node) => scene.has(node)).map((node) => scene.getId(node));
  const [shown, ghosted, hidden] = MODES.map((mode) =>
    idsOf([...marks.keys()].filter((node) => marks.get(node) === mode)),
  );
  const highlights = highlightsIn(graph)
    .sets.map(({ name, color, nodes }) => ({ name, color: [...color] as Color, nodes: idsOf(nodes) }))
    .filter(({ nodes }) => nodes.length > 0);
  return { rest, shown, ghosted, hidden, highlights };
}

/** Replaces the state. An id that no node has is passed over. Without `highlights`, those stay as they are. */
export function setDisplayState(scene: Scene, state: Partial<DisplayState>): void {
  const graph = graphOf(scene);
  graph.assertLive();
  const rest = checkChoice('rest', checkObject('state', state).rest ?? 'shown', MODES);
  const nodesOf = (name: string, ids: string[]): NodeHandle[] =>
    checkArray(name, ids).flatMap((id, i) => graph.ids.find(checkString(`${name}[${i}]`, id)) ?? []);
  const marks: Marks = new Map();
  for (const mode of MODES) for (const node of nodesOf(mode, state[mode] ?? [])) marks.set(node, mode);

  const given = state.highlights === undefined ? null : checkArray('highlights', state.highlights);
  if (given && given.length > MAX_HIGHLIGHT_SETS) throw tooManySets();
  const names = new Set<string>();
  const sets = given?.map((set, i) => {
    const at = `highlights[${i}]`;
    const name = checkName(`${at}.name`, checkObject(at, set).name);
    if (names.has(name)) throw invalid(`${at}.name`, 'one that no other highlight has', name);
    names.add(name);
    const nodes = new Set(nodesOf(`${at}.nodes`, set.nodes));
    return { name, color: checkColor(`${at}.color`, set.color), nodes, bit: 1 << i };
  });
  displayIn(graph).reset(rest, marks);
  if (sets) highlightsIn(graph).replaceAll(sets);
}
