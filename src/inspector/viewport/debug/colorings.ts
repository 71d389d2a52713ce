// The debug views that colour surfaces. One shows at a time.

import type { Scene, View } from 'helio-scene';
import { getIndexKinds, getLevels } from 'helio-scene/debug';
import { type ChangeTracker, trackChanges } from 'helio-scene/edit';
import { getDraws } from 'helio-scene/queries';
import { labelOf } from '../../editing/node-look.tsx';
import { countOf } from '../../ui/format.ts';
import { clamp } from '../../ui/numbers.ts';
import { HUES, type LegendEntry } from './legend.ts';

export const COLORINGS = {
  mobility: 'Static and dynamic',
  lod: 'Level of detail',
  draw: 'Colour by draw',
  updated: 'Updated this frame',
} as const;

export type ColoringName = keyof typeof COLORINGS;

/** Nodes of one colour. A later group lies over an earlier one, and one with no label stays out of the legend. */
export interface Group extends Omit<LegendEntry, 'label'> {
  readonly label?: string;
  readonly nodes: ArrayLike<number>;
}

export interface Colored {
  groups: Group[];
  note?: string;
  /** Whether it will change even if the scene stands still. */
  fades?: boolean;
}

export interface Coloring {
  /** `nodes` gives those to colour, where that does not follow from the view. */
  groups(view: View, nodes: () => Int32Array): Colored;
  readonly followsCamera: boolean;
  dispose?(): void;
}

const LEVEL_HUES = [HUES.blue, HUES.cyan, HUES.green, HUES.yellow, HUES.orange, HUES.red];
const MOST_DRAWS_LISTED = 6;
/** A single frame's flash is too short to find. */
const AFTERGLOW_MS = 600;

export function makeColoring(name: ColoringName, scene: Scene): Coloring {
  return { mobility, lod, draw, updated }[name](scene);
}

/** The nodes of each key from 0 to `count` − 1. */
function split(nodes: Int32Array, count: number, keyAt: (i: number) => number): Int32Array[] {
  const sizes = new Int32Array(count);
  for (let i = 0; i < nodes.length; i++) sizes[keyAt(i)]++;
  const lists = Array.from(sizes, (size) => new Int32Array(size));
  for (let i = 0; i < nodes.length; i++) {
    const key = keyAt(i);
    lists[key][--sizes[key]] = nodes[i];
  }
  return lists;
}

export const counted = (label: string, color: string, nodes: ArrayLike<number>): Group => ({
  label,
  color,
  nodes,
  count: nodes.length,
});

const mobility = (scene: Scene): Coloring => ({
  followsCamera: false,
  groups(_, all) {
    const nodes = all();
    const kinds = getIndexKinds(scene, nodes);
    const [, still, moving] = split(nodes, 3, (i) => kinds[i]);
    return {
      groups: [counted('Static', HUES.blue, still), counted('Dynamic', HUES.orange, moving)],
      note: 'A node that rests for 120 frames is static again.',
      fades: moving.length > 0,
    };
  },
});

const lod = (): Coloring => ({
  followsCamera: true,
  groups(view) {
    const { nodes, levels } = getLevels(view);
    const last = LEVEL_HUES.length - 1;
    const [proxies, ...lists] = split(nodes, last + 2, (i) => Math.min(levels[i], last) + 1);
    const labelOf = (level: number) =>
      level === 0 ? 'Full mesh' : `Level ${level}${level === last ? ' or more' : ''}`;
    const groups = [
      ...lists.map((list, level) => counted(labelOf(level), LEVEL_HUES[level], list)),
      counted('Chunk proxy', HUES.violet, proxies),
    ];
    const { lodCount, proxiesUsed } = view.stats;
    return {
      groups: groups.filter(({ count }, i) => count || i === 0),
      note: lodCount + proxiesUsed === 0 ? 'No mesh in view has levels of detail.' : undefined,
    };
  },
});

function draw(scene: Scene): Coloring {
  /** A draw keeps its colour while its place in the queue changes. */
  const colors = new Map<string, string>();
  return {
    followsCamera: true,
    groups(view) {
      const repeats = new Map<string, number>();
      const draws = getDraws(view).map((each) => {
        const state = [each.geometry, each.material, each.mirrored, each.billboard].join();
        repeats.set(state, (repeats.get(state) ?? 0) + 1);
        const key = `${state} ${repeats.get(state)}`;
        const color = colors.get(key) ?? distinctColor(colors.size);
        colors.set(key, color);
        return { each, color };
      });
      draws.sort((a, b) => b.each.nodes.length - a.each.nodes.length);
      // The other primitives of a mesh are draws of the same nodes, which only the last of them colours.
      const lastOf = new Map(draws.map(({ each }, i) => [each.nodes[0], i]));
      let room = MOST_DRAWS_LISTED;
      const groups = draws.map(({ each, color }, i) =>
        lastOf.get(each.nodes[0]) === i && room-- > 0
          ? counted(labelOf(scene, each.nodes[0]), color, each.nodes)
          : { color, nodes: each.nodes },
      );
      const listed = room < 0 ? `, of which the ${MOST_DRAWS_LISTED} largest are listed` : '';
      const shared = lastOf.size < draws.length ? ' A node in several has the colour of one.' : '';
      return { groups, note: `${countOf(draws.length, 'draw')}${listed}.${shared}` };
    },
  };
}

/** Hues a golden angle apart, at three lightnesses. */
function distinctColor(index: number): string {
  const hue = (0.58 + index * 0.381966) % 1;
  const [low, high] = [
    [0.2, 0.95],
    [0.5, 1],
    [0.12, 0.65],
  ][index % 3];
  const channel = (shift: number) => {
    const share = clamp(Math.abs(((hue + shift) % 1) * 6 - 3) - 1, 0, 1);
    return Math.round((low + (high - low) * share) * 255)
      .toString(16)
      .padStart(2, '0');
  };
  return `#${[0, 2 / 3, 1 / 3].map(channel).join('')}`;
}

function updated(scene: Scene): Coloring {
  const tracker: ChangeTracker = trackChanges(scene);
  let earlier: { time: number; lists: Int32Array[] }[] = [];
  return {
    followsCamera: false,
    groups(_, all) {
      const { created, moved, changed } = tracker.poll();
      const time = performance.now();
      earlier = earlier.filter((each) => time - each.time < AFTERGLOW_MS);
      const glow = earlier.flatMap(({ lists }) => lists.map((nodes) => ({ color: HUES.yellow, nodes })));
      const lists = [created, moved, changed].filter(({ length }) => length > 0);
      if (lists.length > 0) earlier.push({ time, lists });
      return {
        groups: [
          { label: 'Left alone', color: HUES.grey, nodes: all() },
          { label: 'A moment ago', color: HUES.yellow, nodes: [] },
          ...glow,
          counted('Changed', HUES.violet, changed),
          counted('Moved', HUES.red, moved),
          counted('Created', HUES.green, created),
        ],
        fades: earlier.length > 0,
      };
    },
    dispose: () => tracker.dispose(),
  };
}
