import { checkInteger } from '../base/arguments.ts';
import type { Bin } from '../view/render-feed.ts';
import { cullerOf, type View } from '../view/view.ts';

/** What two draws differ in. `'order'`: nothing, but other blended items lie between them. */
export type DrawSplit = 'geometry' | 'material' | 'winding' | 'billboard' | 'origin' | 'rows' | 'order';

/** The draw most like another one. */
export interface SimilarDraw {
  /** In `getDraws(view)`. */
  index: number;
  /** What keeps the two apart. */
  by: DrawSplit;
  /** The same for a person, such as "their materials differ". */
  message: string;
}

/** From the least difference to the greatest. */
const SPLITS: readonly DrawSplit[] = ['order', 'rows', 'origin', 'billboard', 'winding', 'material', 'geometry'];

const WORDING: Record<DrawSplit, string> = {
  order: 'other blended items lie between them',
  rows: 'one of them repeats its mesh for rows of its own',
  origin: 'their meshes have different origins',
  billboard: 'only one of them is a billboard',
  winding: 'only one of them is mirrored',
  material: 'their materials differ',
  geometry: 'their geometries differ',
};

export function splitBetween(a: Bin, b: Bin): DrawSplit {
  if (a.geometryHandle !== b.geometryHandle) return 'geometry';
  if (a.materialHandle !== b.materialHandle) return 'material';
  if (a.mirrored !== b.mirrored) return 'winding';
  if (a.billboard !== b.billboard) return 'billboard';
  return a === b ? 'order' : a.bulk || b.bulk ? 'rows' : 'origin';
}

/**
 * Why a draw of the last cull, such as one in `evidence.draws`, is not one with the draw most like it. Null if there is
 * no other draw, or none of that index.
 */
export function getSimilarDraw(view: View, index: number): SimilarDraw | null {
  const { bins, drawCount } = cullerOf(view).color.queue;
  if (checkInteger('index', index, 0) >= drawCount) return null;
  let similar: SimilarDraw | null = null;
  let best = Infinity;
  for (let other = 0; other < drawCount; other++) {
    const by = splitBetween(bins[index], bins[other]);
    const rank = SPLITS.indexOf(by) * drawCount + Math.abs(other - index);
    if (other === index || rank >= best) continue;
    best = rank;
    similar = { index: other, by, message: WORDING[by] };
  }
  return similar;
}
