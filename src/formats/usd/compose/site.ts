// A prim's opinions come from a tree of sites: its own path in the stage's layers, and all that arcs lead to from there.
import { SAME_TIME, type TimeMap } from '../layer/layer.ts';
import { childPath, hasPrefix, movePath } from '../layer/paths.ts';
import type { LayerStack, Opinion } from './layer-stacks.ts';

/** Strongest first. */
const ARCS = ['root', 'inherit', 'variant', 'reference', 'payload', 'specialize'] as const;

export type ArcKind = (typeof ARCS)[number];

/** How a site hangs on its parent. It stays the same object for the descendants of the prim that has it. */
export interface Arc {
  readonly kind: ArcKind;
  /** A path under `source` in the site's layers is that path under `target` in the parent's. */
  readonly source: string;
  readonly target: string;
  /** Whether the other paths stay as they are. If not, the parent cannot see them. */
  readonly keepsOthers: boolean;
  /** From the site's time to the parent's. */
  readonly time: TimeMap;
  /** Of a variant: `{set=name}`. */
  readonly selection?: string;
  /** Of a class that is implied in stronger layers: the arc that it repeats. */
  readonly origin?: Arc;
  /** Of a class that says nothing itself, and is there to be repeated further up. */
  readonly isSilent?: boolean;
}

const ROOT_ARC: Arc = { kind: 'root', source: '', target: '', keepsOthers: true, time: SAME_TIME };

export class Site {
  parent: Site | null = null;
  /** Strongest first. */
  readonly children: Site[] = [];
  arc: Arc;
  /** How many levels above this prim the arc was written. */
  age = 0;
  readonly stack: LayerStack;
  readonly path: string;
  opinions: readonly Opinion[];

  constructor(stack: LayerStack, path: string, opinions: readonly Opinion[], arc = ROOT_ARC) {
    this.stack = stack;
    this.path = path;
    this.opinions = opinions;
    this.arc = arc;
  }

  get isClass(): boolean {
    return this.arc.kind === 'inherit' || this.arc.kind === 'specialize';
  }

  /**
   * By the kind of arc; then one written nearer to the prim goes first, and a written one before one that is implied.
   * Implied ones rank as the arcs that they repeat.
   */
  add(child: Site): void {
    let places: Map<Arc, number> | undefined;
    const byOrigin = ({ origin: a }: Arc, { origin: b }: Arc): number => {
      if (!a || !b) return Number(!b) - Number(!a);
      places ??= placesIn(this.root());
      return (places.get(a) ?? 0) - (places.get(b) ?? Infinity);
    };
    const isWeaker = ({ arc, age }: Site) =>
      (ARCS.indexOf(arc.kind) - ARCS.indexOf(child.arc.kind) || age - child.age || byOrigin(arc, child.arc)) > 0;
    let place = this.children.length;
    while (place > 0 && isWeaker(this.children[place - 1])) place--;
    this.children.splice(place, 0, child);
    child.parent = this;
  }

  /**
   * The same tree for a child prim, without the branches that say nothing of it.
   * `hears` picks the sites that count. Classes are kept while stronger layers may yet say something of them.
   */
  descend(name: string, rule: { hears?: (site: Site) => boolean; keepsClasses?: boolean }): Site {
    const opinions: Opinion[] = [];
    for (const { layer, spec, time } of rule.hears?.(this) === false ? [] : this.opinions) {
      const child = spec.children.get(name);
      if (child) opinions.push({ layer, spec: child, time });
    }
    const site = new Site(this.stack, childPath(this.path, name), opinions, this.arc);
    site.age = this.age + 1;
    for (const child of this.children) {
      const below = child.descend(name, rule);
      if (below.opinions.length === 0 && below.children.length === 0 && !(rule.keepsClasses && below.isClass)) continue;
      below.parent = site;
      site.children.push(below);
    }
    return site;
  }

  private root(): Site {
    return this.parent?.root() ?? this;
  }

  /** This site and all below it, depth first. */
  tree(out: Site[] = []): Site[] {
    out.push(this);
    for (const child of this.children) child.tree(out);
    return out;
  }

  /** A path of this site's layers as the parent's know it; null if they do not. */
  toParent(path: string, keepsOthers = this.arc.keepsOthers): string | null {
    const { source, target } = this.arc;
    if (source === target && keepsOthers) return path;
    return movePath(path, source, target) ?? (keepsOthers && !hasPrefix(path, target) ? path : null);
  }
}

const placesIn = (root: Site): Map<Arc, number> => new Map(root.tree().map(({ arc }, place) => [arc, place]));

/** Depth first, but what is specialized yields to all else. */
export function strengthOrder(root: Site): Site[] {
  const all = root.tree();
  const bases = all.filter(({ arc }) => arc.kind === 'specialize');
  if (bases.length === 0) return all;
  // Bases rank by where they were written.
  const places = placesIn(root);
  const ranked = bases.map((site) => {
    let { arc } = site;
    let steps = 0;
    for (; arc.origin; arc = arc.origin) steps++;
    let { age } = site;
    for (let at = site.parent; at; at = at.parent) if (at.arc.kind === 'specialize') age = at.age;
    return { site, age, place: places.get(arc) ?? (places.get(site.arc) as number), steps };
  });
  ranked.sort((a, b) => a.age - b.age || a.place - b.place || b.steps - a.steps);
  const order: Site[] = [];
  const visit = (site: Site): void => {
    order.push(site);
    for (const child of site.children) if (child.arc.kind !== 'specialize') visit(child);
  };
  for (const top of [root, ...ranked.map(({ site }) => site)]) visit(top);
  return order;
}

/** Whether the site, or one on the way from it to the root, passes the test. */
export function onWay(site: Site, test: (site: Site) => boolean): boolean {
  for (let at: Site | null = site; at; at = at.parent) if (test(at)) return true;
  return false;
}

/** Below an instance, only what its own arcs bring is heard: not the stage's layers, nor the arcs of its ancestors. */
export const isShared = (site: Site): boolean => onWay(site, ({ parent, age }) => parent !== null && age === 0);

/** Whether the prim asks to be an instance, and has something to share. */
export function isInstance(root: Site): boolean {
  const sites = root.children.length > 0 ? strengthOrder(root) : [];
  const asking = sites.flatMap(({ opinions }) => opinions).find(({ spec }) => spec.fields.has('instanceable'));
  return (
    asking?.spec.fields.get('instanceable') === true && sites.some((site) => site.opinions.length > 0 && isShared(site))
  );
}
