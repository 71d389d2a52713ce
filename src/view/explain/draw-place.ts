import type { Bin, DrawList } from '../render-feed.ts';
import type { DrawPlace, DrawSplit } from './explanation.ts';

/** From the least difference to the greatest. */
const SPLITS: readonly DrawSplit[] = ['order', 'rows', 'origin', 'billboard', 'winding', 'material', 'geometry'];

export function splitBetween(a: Bin, b: Bin): DrawSplit {
  if (a.geometryHandle !== b.geometryHandle) return 'geometry';
  if (a.materialHandle !== b.materialHandle) return 'material';
  if (a.mirrored !== b.mirrored) return 'winding';
  if (a.billboard !== b.billboard) return 'billboard';
  return a === b ? 'order' : a.bulk || b.bulk ? 'rows' : 'origin';
}

export function placeOfDraw({ bins, counts, drawCount }: DrawList, index: number): DrawPlace {
  let apartFrom: DrawPlace['apartFrom'] = null;
  let best = Infinity;
  for (let other = 0; other < drawCount; other++) {
    const by = splitBetween(bins[index], bins[other]);
    const rank = SPLITS.indexOf(by) * drawCount + Math.abs(other - index);
    if (other === index || rank >= best) continue;
    best = rank;
    apartFrom = { index: other, by };
  }
  const { pass, geometryHandle: geometry, materialHandle: material } = bins[index];
  return { pass, index, geometry, material, instanceCount: counts[index], apartFrom };
}

/** `alpha` is that of the node's own colour. */
export function describeDraw(
  { bins }: DrawList,
  { index, pass, instanceCount, apartFrom }: DrawPlace,
  alpha: number,
): string {
  const { baseColor, alphaMode, alphaCutoff } = bins[index].material;
  const company = instanceCount > 1 ? `one of ${instanceCount} instances in` : 'alone in';
  const apart = apartFrom ? `, apart from draw ${apartFrom.index} by its ${apartFrom.by}` : '';
  const clear =
    alphaMode === 'blend' ? baseColor[3] * alpha === 0 : alphaMode === 'mask' && baseColor[3] * alpha < alphaCutoff;
  return `${company} draw ${index} (${pass})${apart}${clear ? ', though its alpha lets no pixel show' : ''}`;
}
