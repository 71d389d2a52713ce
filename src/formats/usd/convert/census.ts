// Counts the prims that a walk will meet before it starts, in a time that follows the prototypes and not their instances.
import { MAX_PRIMS } from '../budget.ts';
import type { Prim } from '../compose/prim.ts';
import type { Composed } from '../compose/stage.ts';
import { LayerFault, MAX_PRIM_DEPTH, tooDeep } from '../layer/layer.ts';

/** What other prims refer to, and which has no place of its own. */
const PLACELESS = /^(Material|Shader|NodeGraph|GeomSubset|BlendShape|SkelAnimation|Backdrop|Render[A-Z]\w*)$/;
/** Several times what a mesh takes that has a dozen layers, and as many ancestors. */
const STEPS_A_PRIM = 4096;

export const hasPlace = ({ type }: Prim): boolean => !PLACELESS.test(type);

/** The children that become nodes. */
export function nodePrims(prim: Prim): Prim[] {
  return [...prim.children.values()].filter((child) => child.data.isDefined && hasPlace(child));
}

interface Subtree {
  prims: number;
  levels: number;
}

export class Census {
  private prims = 0;
  private readonly prototypes = new Map<Composed, Subtree>();

  /** Refuses a walk from this prim that would pass the limits, and else allows its work. */
  admit(top: Prim): void {
    const { prims } = this.measure(top, 1);
    this.prims += prims;
    if (this.prims > MAX_PRIMS) throw new LayerFault(`it expands to more than ${MAX_PRIMS} prims`, 'LIMIT_EXCEEDED');
    top.budget.grant('steps', prims * STEPS_A_PRIM);
  }

  private measure(prim: Prim, depth: number): Subtree {
    const { prototype } = prim.data;
    const known = prototype && this.prototypes.get(prototype);
    const subtree = known ?? { prims: 1, levels: 1 };
    if (depth + subtree.levels - 1 > MAX_PRIM_DEPTH) throw tooDeep();
    if (known) return known;
    for (const child of nodePrims(prim)) {
      const { prims, levels } = this.measure(child, depth + 1);
      subtree.prims += prims;
      subtree.levels = Math.max(subtree.levels, levels + 1);
    }
    if (prototype) this.prototypes.set(prototype, subtree);
    return subtree;
  }
}
