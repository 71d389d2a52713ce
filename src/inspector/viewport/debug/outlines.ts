// The debug views that draw lines over the picture. Any number show at once.

import type { Scene, View } from 'helio-scene';
import { getCamera, getCullingBoxes, getGroupBoxes, getIndexCells, getLevels } from 'helio-scene/debug';
import { frustumFromPixels, getVisibleLights } from 'helio-scene/queries';
import { formatCount } from '../../ui/format.ts';
import type { Lens } from '../lens.ts';
import { SIGN_PIXELS } from '../selection-marks.ts';
import { shapeOfLight } from '../shapes.ts';
import type { Sketch } from '../sketch.ts';
import { largestInSight } from './largest.ts';
import { HUES, type Legend, type LegendEntry } from './legend.ts';

export const OUTLINES = {
  bounds: 'World bounds',
  groups: 'Group bounds',
  cells: 'Index cells',
  lights: 'Light ranges',
} as const;

export type OutlineName = keyof typeof OUTLINES;

/** Past these, the lines merge into a haze. */
const MOST = { bounds: 600, groups: 300, cells: 400, lights: 100 };
/** Up to this many boxes are drawn boldly, and a fifth as many lights in full. */
const FEW = 60;
const FAINT = { alpha: 0.8, width: 0 };

/** What was found when the scene was last looked through. It is in world space, and so follows the camera in between. */
export interface Outline {
  readonly legend: Legend;
  /** Of the spatial index, for its cells. */
  readonly levels?: number;
  draw(sketch: Sketch): void;
}

export interface Subject {
  readonly scene: Scene;
  /** The view that culls, which is not the lens's while it is frozen. */
  readonly view: View;
  readonly lens: Lens;
  readonly cellLevel: number;
}

export function findOutline(name: OutlineName, subject: Subject): Outline {
  const { scene, view, lens } = subject;
  if (name === 'lights') return lightRanges(subject);
  if (name === 'bounds') {
    return boxOutline(name, lens, getCullingBoxes(scene, getLevels(view).nodes), [['Mesh nodes', HUES.cyan]]);
  }
  if (name === 'groups') return boxOutline(name, lens, getGroupBoxes(scene).boxes, [['Subtrees', HUES.pink]]);
  const within = frustumFromPixels(view, 0, 0, ...getCamera(view).viewport);
  const { boxes, kinds, levelCount: levels } = getIndexCells(scene, { level: subject.cellLevel, within });
  const classes = [
    ['Static', HUES.green],
    ['Dynamic', HUES.orange],
  ] as const;
  return { ...boxOutline(name, lens, boxes, classes, (i) => kinds[i] - 1), levels };
}

const capNote = (shown: number, count: number) =>
  shown < count ? `The ${formatCount(shown)} that look largest, of ${formatCount(count)} in view.` : undefined;

function boxOutline(
  name: OutlineName,
  lens: Lens,
  boxes: Float64Array,
  classes: readonly (readonly [label: string, color: string])[],
  classOf: (i: number) => number = () => 0,
): Outline {
  const { chosen, count } = largestInSight(boxes, lens, MOST[name]);
  const lists = classes.map((_, kind) =>
    chosen.flatMap((i) => (classOf(i) === kind ? [...boxes.subarray(i * 6, i * 6 + 6)] : [])),
  );
  const entries = classes.map(([label, color], kind) => ({
    label,
    color,
    outline: true,
    count: lists[kind].length / 6,
  }));
  const pen = chosen.length > FEW ? FAINT : { halo: true };
  return {
    legend: { title: OUTLINES[name], entries, note: capNote(chosen.length, count) },
    draw(sketch) {
      for (const [kind, list] of lists.entries()) sketch.boxes(list, { color: classes[kind][1], ...pen });
    },
  };
}

function lightRanges({ scene, view, lens }: Subject): Outline {
  view.cull();
  const nodes = getVisibleLights(view);
  const boxes = new Float64Array(nodes.length * 6);
  const signSize = (origin: number[]) => Math.abs(lens.unitsPerPixel(origin)) * SIGN_PIXELS;
  const isEndless = (node: number) => {
    const light = scene.lights.get(node);
    return light?.type === 'directional' || light?.range === Infinity;
  };
  nodes.forEach((node, i) => {
    const origin = scene.getWorldPosition(node);
    const reach = isEndless(node) ? signSize(origin) : (scene.lights.get(node)?.range ?? 0);
    boxes.set(
      [-reach, reach].flatMap((side) => origin.map((value) => value + side)),
      i * 6,
    );
  });
  const { chosen, count } = largestInSight(boxes, lens, MOST.lights);
  const classes = [
    ['With a range', HUES.amber],
    ['Reaching everywhere', HUES.violet],
  ];
  const lists = classes.map((_, kind) => chosen.map((i) => nodes[i]).filter((node) => +isEndless(node) === kind));
  const origins = lists.map((list) => list.map((node) => scene.getWorldPosition(node)));
  const crowded = chosen.length > FEW / 5;
  const shapes = lists.map((list, kind) =>
    list.flatMap((node, i) => shapeOfLight(scene, node, signSize(origins[kind][i]), crowded ? lens : null)),
  );
  const entries = classes.map(
    ([label, color], kind): LegendEntry => ({ label, color, outline: true, count: lists[kind].length }),
  );
  return {
    legend: { title: OUTLINES.lights, entries, note: capNote(chosen.length, count) },
    draw(sketch) {
      classes.forEach(([, color], kind) => {
        sketch.segments(shapes[kind], { color, ...(crowded ? FAINT : { halo: true }) });
        for (const pixel of origins[kind].map((origin) => sketch.lens.project(origin)))
          if (pixel) sketch.dot(pixel, 2, color);
      });
    },
  };
}
