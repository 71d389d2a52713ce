import { checkChoice } from '../base/arguments.ts';
import type { GeometryHandle, MaterialHandle, NodeHandle } from '../base/handles.ts';
import type { Culler } from './culler.ts';
import type { ColorPass } from './render-feed.ts';
import type { RenderQueue } from './render-queue.ts';

export type PassName = ColorPass | 'ghost' | 'shadow' | 'picking';

/** One instanced draw of a view's queue. */
export interface Draw {
  pass: PassName;
  /** The light of a shadow pass; otherwise null. */
  light: NodeHandle | null;
  geometry: GeometryHandle;
  /** Null for the default material. */
  material: MaterialHandle | null;
  /** Front faces wind clockwise. */
  mirrored: boolean;
  billboard: boolean;
  /** The instances, in the order in which they are drawn. */
  nodes: Int32Array;
}

/** Copies the draws of one pass, or of the three colour passes. */
export function copyDraws(culler: Culler, pass?: PassName): Draw[] {
  if (pass !== undefined) checkChoice('pass', pass, ['opaque', 'masked', 'blended', 'ghost', 'shadow', 'picking']);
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
  if (pass === 'picking') return copy(culler.pickingQueue(), pass, null);
  if (pass === 'shadow') return [...culler.shadows].flatMap(([light, { queue }]) => copy(queue, pass, light));
  return copy(culler.draws, null, null).filter((draw) => pass === undefined || draw.pass === pass);
}
