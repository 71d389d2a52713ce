import type { DrawList } from '../render-feed.ts';
import type { DrawPlace } from './explanation.ts';

export function placeOfDraw({ bins, counts }: DrawList, index: number): DrawPlace {
  const { pass, geometryHandle: geometry, materialHandle: material } = bins[index];
  return { pass, index, geometry, material, instanceCount: counts[index] };
}

/** `alpha` is that of the node's own colour. */
export function describeDraw({ bins }: DrawList, { index, pass, instanceCount }: DrawPlace, alpha: number): string {
  const { baseColor, alphaMode, alphaCutoff } = bins[index].material;
  const company = instanceCount > 1 ? `one of ${instanceCount} instances in` : 'alone in';
  const clear =
    alphaMode === 'blend' ? baseColor[3] * alpha === 0 : alphaMode === 'mask' && baseColor[3] * alpha < alphaCutoff;
  return `${company} draw ${index} (${pass})${clear ? ', though its alpha lets no pixel show' : ''}`;
}
