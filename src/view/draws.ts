import { checkChoice } from '../base/arguments.ts';
import type { GeometryHandle, MaterialHandle, NodeHandle } from '../base/handles.ts';
import { lightStageOf } from './lighting/light-stage.ts';
import { pickingQueueOf } from './picking-queue.ts';
import type { ColorPass } from './render-feed.ts';
import type { RenderQueue } from './render-queue.ts';
import { cullerOf, type View } from './view.ts';

/** A pass of a view. `'opaque'`, `'masked'` and `'blended'` are the colour passes. */
export type PassName = ColorPass | 'ghost' | 'shadow' | 'picking';

/** One instanced draw of a view's queue. */
export interface Draw {
  /** The pass that it is in. */
  pass: PassName;
  /** The light of a shadow pass; otherwise null. */
  light: NodeHandle | null;
  /** That of the level of detail which is drawn. */
  geometry: GeometryHandle;
  /** Null for the default material. */
  material: MaterialHandle | null;
  /** Front faces wind clockwise. */
  mirrored: boolean;
  /** Each instance turns about its Y axis to face the camera. */
  billboard: boolean;
  /** The instances, in the order in which they are drawn. */
  nodes: Int32Array;
}

/** A copy of the draws of one pass, or of the three colour passes, in order. Culls first if anything has changed. */
export function getDraws(view: View, pass?: PassName): Draw[] {
  const culler = cullerOf(view);
  if (pass !== undefined) checkChoice('pass', pass, ['opaque', 'masked', 'blended', 'ghost', 'shadow', 'picking']);
  const shadows = pass === 'shadow' ? lightStageOf(culler).shadows : null;
  culler.refresh();
  const copy = (
    { bins, firsts, counts, slots }: RenderQueue,
    name: PassName | null,
    light: NodeHandle | null,
  ): Draw[] => {
    const nodeOfSlot = culler.workshop.graph.handles.handleOfRow.array;
    return bins.map((bin, i) => ({
      pass: name ?? bin.pass,
      light,
      geometry: bin.geometryHandle,
      material: bin.materialHandle,
      mirrored: bin.mirrored,
      billboard: bin.billboard,
      nodes: slots.subarray(firsts[i], firsts[i] + counts[i]).map((slot) => nodeOfSlot[slot]),
    }));
  };
  if (pass === 'ghost') return culler.ghosts ? copy(culler.ghosts, pass, null) : [];
  if (pass === 'picking') return copy(pickingQueueOf(culler), pass, null);
  if (shadows) return [...shadows].flatMap(([light, { queue }]) => copy(queue, 'shadow', light));
  return copy(culler.color.queue, null, null).filter((draw) => pass === undefined || draw.pass === pass);
}
