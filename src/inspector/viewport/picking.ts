import type { View } from 'helio-scene';
import { frustumFromPixels, queryFrustum } from 'helio-scene/queries';
import type { InspectorState } from '../state/inspector-state.ts';
import type { Lens } from './lens.ts';
import { INK, type Sketch } from './sketch.ts';
import type { Vec2 } from './space.ts';

/** As in CAD programs, one that is drawn to the right takes what is wholly inside, and to the left all that it touches. */
export interface Marquee {
  readonly from: Vec2;
  readonly to: Vec2;
}

/** Selects the part at a pixel, or nothing. With `toggles`, the rest of the selection stays. */
export function pickAt({ selection }: InspectorState, view: View, lens: Lens, pixel: Vec2, toggles: boolean): void {
  const node = view.pick(...lens.toViewport(pixel))?.node;
  if (!toggles) selection.set(node === undefined ? [] : [node]);
  else if (node !== undefined) selection.toggle(node);
}

/** Selects parts that others cover too. */
export function pickWithin(state: InspectorState, view: View, lens: Lens, { from, to }: Marquee, adds: boolean): void {
  const { scene, selection } = state;
  const nodes = queryFrustum(scene, frustumFromPixels(view, ...lens.toViewport(from), ...lens.toViewport(to)), {
    inside: to[0] > from[0],
    layers: view.getOptions().layers,
    filter: (node) => scene.meshRenderers.get(node)?.pickable !== false,
  });
  if (adds) selection.add(nodes);
  else selection.set(nodes);
}

export function drawMarquee(sketch: Sketch, { from, to }: Marquee): void {
  const corners: Vec2[] = [from, [to[0], from[1]], to, [from[0], to[1]]];
  sketch.area(corners, { color: INK.axes[2], width: 1.5, dashed: to[0] < from[0] }, 0.12);
}
