import type { Bin, DrawList } from '../render-feed.ts';
import type { DrawPlace, DrawSplit } from './explanation.ts';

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

export function placeOfDraw({ bins, counts, drawCount }: DrawList, index: number): DrawPlace {
  const bin = bins[index];
  let apartFrom: DrawPlace['apartFrom'] = null;
  let best = Infinity;
  for (let other = 0; other < drawCount; other++) {
    const by = splitBetween(bin, bins[other]);
    const rank = SPLITS.indexOf(by) * drawCount + Math.abs(other - index);
    if (other === index || rank >= best) continue;
    best = rank;
    apartFrom = { index: other, by };
  }
  const { pass, geometryHandle: geometry, materialHandle: material } = bin;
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
  const apart = apartFrom ? `, which is apart from draw ${apartFrom.index} as ${WORDING[apartFrom.by]}` : '';
  const clear =
    alphaMode === 'blend' ? baseColor[3] * alpha === 0 : alphaMode === 'mask' && baseColor[3] * alpha < alphaCutoff;
  return `${company} draw ${index} (${pass})${apart}${clear ? ', though its alpha lets no pixel show' : ''}`;
}
