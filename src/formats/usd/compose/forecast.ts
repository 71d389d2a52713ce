// Prims that take their children from the same specs have subtrees of one size. So once the first of each kind has
// been composed, the size of the stage is known, in a time that follows its files.
import { MAX_PRIM_DEPTH, type PrimSpec } from '../layer/layer.ts';
import type { Composed } from './stage.ts';

export class Forecast {
  private readonly numbers = new Map<PrimSpec, number>();
  private readonly firsts = new Map<string, Composed>();
  /** Each leads to the first of its kind. */
  private readonly repeats = new Map<Composed, Composed>();
  private readonly prototypes: Composed[] = [];

  /** Call it for each prim that is to get children. Those of a repeat need not be composed for `count`. */
  isRepeat(prim: Composed): boolean {
    if (prim.prototype) {
      this.prototypes.push(prim);
      return false;
    }
    let key = '';
    for (const { spec } of prim.opinions) {
      if (spec.children.size === 0) continue;
      if (!this.numbers.has(spec)) this.numbers.set(spec, this.numbers.size);
      key += `${this.numbers.get(spec)} `;
    }
    if (key === '') return false;
    const first = this.firsts.get(key);
    if (first) this.repeats.set(prim, first);
    else this.firsts.set(key, prim);
    return first !== undefined;
  }

  /** The prims of the stage, with those of each prototype once. */
  count(root: Composed): number {
    const sizes = new Map<Composed, number>();
    const below = (prim: Composed, depth: number): number => {
      const first = this.repeats.get(prim) ?? prim;
      if (first.children.length === 0 || depth > MAX_PRIM_DEPTH) return 0;
      if (!sizes.has(first)) {
        // A prim may repeat its ancestor, where a cycle is cut.
        sizes.set(first, 0);
        let size = first.children.length;
        for (const child of first.children) if (child && !child.prototype) size += below(child, depth + 1);
        sizes.set(first, size);
      }
      return sizes.get(first) as number;
    };
    return [root, ...this.prototypes].reduce((sum, top) => sum + below(top, 0), 0);
  }
}
