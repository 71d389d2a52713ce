import type { NodeHandle } from '../base/handles.ts';
import type { Draw } from '../view/draws.ts';
import { splitBetween } from '../view/explain/draw-place.ts';
import type { DrawSplit } from '../view/explain/explanation.ts';
import type { Bin, ColorPass } from '../view/render-feed.ts';
import { cullerOf, type View } from '../view/view.ts';

/** Something that two draws differ in. */
export type DrawBreak = 'pass' | DrawSplit;

/** A draw of a colour pass, without the list of its instances. */
export interface QueuedDraw extends Pick<Draw, 'geometry' | 'material' | 'mirrored' | 'billboard'> {
  /** The pass that has it. */
  pass: ColorPass;
  /** How many instances it draws. */
  instanceCount: number;
  /** The node of the first of them. */
  firstNode: NodeHandle;
  /** What keeps it apart from the draw before it, the costliest change first. Empty for the first draw. */
  breaks: DrawBreak[];
}

/** The draws of `getDraws(view)`, at a cost that does not grow with their instances. Culls first, if it has to. */
export function getQueue(view: View): QueuedDraw[] {
  const culler = cullerOf(view);
  culler.refresh();
  const { bins, counts, firsts, slots } = culler.color.queue;
  const nodeOfSlot = culler.workshop.graph.handles.handleOfRow.array;
  return bins.map((bin, i) => ({
    pass: bin.pass,
    geometry: bin.geometryHandle,
    material: bin.materialHandle,
    mirrored: bin.mirrored,
    billboard: bin.billboard,
    instanceCount: counts[i],
    firstNode: nodeOfSlot[slots[firsts[i]]],
    breaks: i === 0 ? [] : breaksBetween(bins[i - 1], bin),
  }));
}

function breaksBetween(a: Bin, b: Bin): DrawBreak[] {
  const breaks: DrawBreak[] = [];
  if (a.pass !== b.pass) breaks.push('pass');
  if (a.mirrored !== b.mirrored) breaks.push('winding');
  if (a.materialHandle !== b.materialHandle) breaks.push('material');
  if (a.geometryHandle !== b.geometryHandle) breaks.push('geometry');
  return breaks.length > 0 ? breaks : [splitBetween(a, b)];
}
