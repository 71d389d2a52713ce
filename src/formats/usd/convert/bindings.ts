// Which material a prim has, by the rules of UsdShade.
import { quote } from '../../../base/errors.ts';
import type { Prim } from '../compose/prim.ts';
import { splitProperty } from '../layer/paths.ts';

interface Binding {
  readonly purpose: string;
  readonly material: string;
  /** The path of a collection; null for a binding of the prim and all below it. */
  readonly collection: string | null;
  /** Whether it wins over the bindings of descendants. */
  readonly isStrong: boolean;
}

/** For each path that a collection names, whether it takes that prim alone, takes its subtree, or leaves its subtree out. */
type Members = Map<string, 'prim' | 'subtree' | 'excluded'>;

/** The look for a quick picture comes first. */
const PURPOSES = ['preview', '', 'full'];
const BINDING = /^material:binding(?::collection(?::([^:]+))?:[^:]+|:([^:]+))?$/;

export class Bindings {
  private readonly written = new WeakMap<Prim, Binding[]>();
  private readonly collections = new Map<string, Members>();

  materialOf(prim: Prim): Prim | null {
    for (const purpose of PURPOSES) {
      let winner: Binding | undefined;
      for (let owner: Prim | null = prim; owner; owner = owner.parent) {
        const applies = (each: Binding) =>
          each.purpose === purpose && (!each.collection || this.holds(each.collection, prim));
        const bindings = this.bindingsOn(owner);
        prim.budget.spend('steps', 1 + bindings.length);
        const binding = bindings.find(applies);
        if (binding && (!winner || binding.isStrong)) winner = binding;
      }
      const material = winner && prim.find(winner.material);
      if (material) return material;
      if (winner) prim.warn(`its material ${quote(winner.material)} is not on the stage`, 'binding');
    }
    return null;
  }

  /** Those of collections first, in the order of their names. */
  private bindingsOn(prim: Prim): Binding[] {
    let bindings = this.written.get(prim);
    if (bindings) return bindings;
    const names = prim.propertyNames().filter((name) => name.startsWith('material:binding'));
    bindings = names.sort().flatMap((name): Binding[] => {
      const [whole, ofCollection, direct] = BINDING.exec(name) ?? [];
      const targets = whole ? prim.targets(name) : [];
      const material = targets.find((path) => !path.includes('.'));
      const collection = targets.find((path) => path.includes('.')) ?? null;
      if (!material || (name.startsWith('material:binding:collection:') && !collection)) return [];
      const isStrong = prim.propertyField(name, 'bindMaterialAs') === 'strongerThanDescendants';
      return [{ purpose: ofCollection ?? direct ?? '', material, collection, isStrong }];
    });
    bindings.sort((a, b) => Number(!a.collection) - Number(!b.collection));
    this.written.set(prim, bindings);
    return bindings;
  }

  private holds(collection: string, prim: Prim): boolean {
    const members = this.collections.get(collection) ?? membersOf(collection, prim);
    this.collections.set(collection, members);
    for (let at: Prim | null = prim; at; at = at.parent) {
      prim.budget.spend('steps', 1);
      const rule = members.get(at.path);
      if (rule && (rule !== 'prim' || at === prim)) return rule !== 'excluded';
    }
    return false;
  }
}

function membersOf(collection: string, anyPrim: Prim): Members {
  const members: Members = new Map();
  // A collection may include others, and what it says itself wins over them.
  const paths = new Set([collection]);
  for (const path of paths) {
    const [primPath, name] = splitProperty(path);
    const owner = anyPrim.find(primPath);
    if (!owner) continue;
    if (owner.token(`${name}:membershipExpression`)) owner.warn('a collection that is a pattern is not read');
    const rule = owner.token(`${name}:expansionRule`) === 'explicitOnly' ? 'prim' : 'subtree';
    for (const excluded of owner.targets(`${name}:excludes`))
      if (!members.has(excluded)) members.set(excluded, 'excluded');
    for (const included of [
      ...(owner.flag(`${name}:includeRoot`) ? ['/'] : []),
      ...owner.targets(`${name}:includes`),
    ]) {
      if (included.includes('.collection:')) paths.add(included);
      else if (!members.has(included)) members.set(included, rule);
    }
  }
  return members;
}
