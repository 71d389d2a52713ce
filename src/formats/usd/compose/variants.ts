import { SAME_TIME } from '../layer/layer.ts';
import { namesOf } from '../layer/paths.ts';
import type { Indexer } from './indexer.ts';
import type { LayerStack, Opinion } from './layer-stacks.ts';
import { composeNames } from './lists.ts';
import { Site, strengthOrder } from './site.ts';

/** The variants that a prim and its ancestors chose, latest first. */
export type Selections = {
  readonly stack: LayerStack;
  readonly path: string;
  readonly set: string;
  readonly name: string;
  readonly earlier: Selections;
} | null;

export interface VariantSet {
  readonly names: Set<string>;
  /** Undefined while no layer has chosen. */
  selected: string | undefined;
}

/** Chooses one prim's variants. A variant may choose for another set, so the strongest site's sets go first, in turn. */
export class VariantChooser {
  readonly sets = new Map<string, VariantSet>();
  selections: Selections;
  /** The sets of each site that have no choice yet. */
  private readonly open = new Map<Site, string[]>();
  private readonly indexer: Indexer;
  private readonly wishes: Readonly<Record<string, string>>;

  constructor(indexer: Indexer, selections: Selections, wishes: Readonly<Record<string, string>> = {}) {
    this.indexer = indexer;
    this.selections = selections;
    this.wishes = wishes;
  }

  add(site: Site): void {
    const { budget } = this.indexer.stage;
    const edits = site.opinions.map(({ spec }) => spec.fields.get('variantSetNames'));
    const sets = composeNames(edits, budget);
    this.open.set(site, sets);
    for (const set of sets) {
      const known = this.sets.get(set) ?? { names: new Set(), selected: undefined };
      this.sets.set(set, known);
      for (const { spec } of site.opinions) {
        const variants = spec.variantSets.get(set);
        budget.spend('numbers', 1 + (variants?.size ?? 0));
        for (const name of variants?.keys() ?? []) known.names.add(name);
      }
    }
  }

  /** Adds the site of one more variant, and returns it; null if no set that is left has a choice. */
  next(): Site | null {
    if (this.open.size === 0) return null;
    this.indexer.spendOnSearch();
    const order = strengthOrder(this.indexer.root);
    for (const site of order) {
      const sets = this.open.get(site) ?? [];
      for (const set of sets) {
        const known = this.sets.get(set) as VariantSet;
        this.indexer.spendOnSearch();
        known.selected ??= this.choose(site, set, order);
        if (!known.selected) continue;
        sets.splice(sets.indexOf(set), 1);
        return this.enter(site, set, known.selected);
      }
    }
    return null;
  }

  private choose(site: Site, set: string, order: readonly Site[]): string | undefined {
    if (Object.hasOwn(this.wishes, set)) return this.wishes[set];
    return (
      this.chosenOutside(site, set) ??
      selectionIn(
        order.flatMap(({ opinions }) => opinions),
        set,
      )
    );
  }

  /** For an ancestor of an arc's target: the prim that has the arc may know that ancestor, and have chosen for it. */
  private chosenOutside(site: Site, set: string): string | undefined {
    let { outer } = this.indexer;
    for (let at = outer && this.selections; at; at = at.earlier) {
      if (at.stack === site.stack && at.path === site.path && at.set === set) return at.name;
    }
    let name: string | undefined;
    for (let path: string | null = this.indexer.root.path; outer?.arc.keepsOthers; outer = outer.indexer.outer) {
      for (let at: Site | null = outer.site; at && path !== null; at = at.parent) {
        name = selectionIn(opinionsAt(at.stack, path), set) ?? name;
        path = at.toParent(path);
      }
    }
    return name;
  }

  private enter(parent: Site, set: string, name: string): Site {
    const { stack, path } = parent;
    const opinions = parent.opinions.flatMap(({ layer, spec, time }) => {
      const variant = spec.variantSets.get(set)?.get(name);
      return variant ? [{ layer, spec: variant, time }] : [];
    });
    const selection = `{${set}=${name}}`;
    const arc = { kind: 'variant', source: path, target: path, keepsOthers: true, time: SAME_TIME, selection } as const;
    const site = new Site(stack, path, opinions, arc);
    parent.add(site);
    this.selections = { stack, path, set, name, earlier: this.selections };
    return site;
  }
}

function selectionIn(opinions: readonly Pick<Opinion, 'spec'>[], set: string): string | undefined {
  for (const { spec } of opinions) {
    const choices = spec.fields.get('variantSelection');
    const name = choices instanceof Map ? choices.get(set) : undefined;
    if (typeof name === 'string') return name;
  }
  return undefined;
}

function opinionsAt(stack: LayerStack, path: string): Pick<Opinion, 'spec'>[] {
  let specs = stack.opinions.map(({ spec }) => spec);
  for (const name of namesOf(path)) specs = specs.flatMap(({ children }) => children.get(name) ?? []);
  return specs.map((spec) => ({ spec }));
}
