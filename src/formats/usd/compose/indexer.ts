// Follows the arcs of one prim, in the order and by the rules of USD's composition (LIVRPS).
import { quote } from '../../../base/errors.ts';
import type { Report } from '../../report.ts';
import type { Budget } from '../budget.ts';
import { type LayerLink, SAME_TIME } from '../layer/layer.ts';
import { absolutePath, folderOf, hasPrefix, movePath, namesOf } from '../layer/paths.ts';
import { chainTime, describeCycle, type LayerStack, type LayerStacks, linkTime, type Opinion } from './layer-stacks.ts';
import { asName, composeList, type ListSource } from './lists.ts';
import { type Arc, isInstance, isShared, Site } from './site.ts';
import { type Selections, VariantChooser } from './variants.ts';

/** Of arcs that lead on from one another. Pipelines reach a dozen. */
const MAX_ARC_DEPTH = 100;
/** Arcs can double at each step. Pipelines reach a few hundred for one prim. */
const MAX_PRIM_SITES = 10_000;

const [STEPS_A_SITE, STEPS_A_LINK] = [2, 64];

/** What all the prims of a stage share. */
export interface Composing {
  readonly stacks: LayerStacks;
  readonly report: Report;
  readonly budget: Budget;
}

/** What is particular to one prim. */
export interface Job {
  readonly path: string;
  /** The caller's own choice of variants. */
  readonly wishes: Readonly<Record<string, string>> | undefined;
  loadsPayloads(): boolean;
  /** Set if a layer has yet to load. The result is then of no use. */
  waits: boolean;
  sites: number;
  /** The same, with a site counted for each of its opinions. */
  size: number;
}

/** For an arc to a prim that is no root, whose ancestors are composed first: the arc's parent, and the path yet to go. */
export interface Outer {
  readonly indexer: Indexer;
  readonly site: Site;
  readonly arc: Arc;
  readonly rest: string;
}

type Link = LayerLink & { readonly opinion: Opinion };

export class Indexer {
  readonly root: Site;
  readonly outer: Outer | null;
  readonly variants: VariantChooser;
  /** The sites whose arcs of each kind are yet to be followed, in the order that the kinds take their turn. */
  private readonly todo = {
    references: [] as Site[],
    inherits: [] as Site[],
    implied: [] as Site[],
    specializes: [] as Site[],
  };
  readonly stage: Composing;
  private readonly job: Job;

  constructor(stage: Composing, job: Job, root: Site, selections: Selections, outer: Outer | null = null) {
    this.stage = stage;
    this.job = job;
    this.root = root;
    this.outer = outer;
    this.variants = new VariantChooser(this, selections, outer ? undefined : job.wishes);
  }

  run(): void {
    const { references, inherits, implied, specializes } = this.todo;
    this.visit(this.root);
    for (;;) {
      if (references.length > 0) this.addLinks(references.shift() as Site);
      else if (inherits.length > 0) this.addClasses(inherits.shift() as Site, 'inherit', 'inheritPaths');
      else if (specializes.length > 0) this.addClasses(specializes.shift() as Site, 'specialize', 'specializes');
      else if (implied.length > 0) this.imply(implied.shift() as Site);
      else {
        const variant = this.variants.next();
        if (!variant) return;
        this.visit(variant);
      }
    }
  }

  /** For one look at each site and opinion of the prim. */
  spendOnSearch(): void {
    this.stage.budget.spend('steps', this.job.size * STEPS_A_SITE);
  }

  private visit(top: Site): void {
    for (const site of top.tree()) {
      this.stage.budget.spend('arcs', site.opinions.length || 1);
      this.stage.budget.spendOnPaths(site.path);
      this.job.size += site.opinions.length || 1;
      if (++this.job.sites > MAX_PRIM_SITES) throw this.overLimit(`it has more than ${MAX_PRIM_SITES} arcs`);
      const has = (field: string) => site.opinions.some(({ spec }) => spec.fields.has(field));
      if (has('references') || has('payload')) this.todo.references.push(site);
      if (has('inheritPaths')) this.todo.inherits.push(site);
      if (has('specializes')) this.todo.specializes.push(site);
      if (has('variantSetNames')) this.variants.add(site);
    }
  }

  private addLinks(site: Site): void {
    for (const link of linksOf(site, 'references', this.stage.budget)) this.addLink(site, 'reference', link);
    const payloads = linksOf(site, 'payload', this.stage.budget);
    if (payloads.length > 0 && this.job.loadsPayloads())
      for (const link of payloads) this.addLink(site, 'payload', link);
  }

  private addLink(parent: Site, kind: 'reference' | 'payload', link: Link): void {
    const { asset, opinion } = link;
    this.stage.budget.spend('steps', STEPS_A_LINK);
    const stack = asset === '' ? parent.stack : this.stage.stacks.ask(asset, opinion.layer);
    if (stack === undefined) this.job.waits = true;
    if (!stack) return;
    const target = link.prim || stack.layer.root.fields.get('defaultPrim');
    const source = typeof target === 'string' ? absolutePath(target, '/') : '';
    if (namesOf(source).length === 0) {
      this.warn(`a ${kind} names no prim, and ${quote(stack.layer.name)} has no default one`);
      return;
    }
    const time = chainTime(opinion.time, linkTime(link, opinion.layer, asset === '' ? opinion.layer : stack.layer));
    const site = this.addArc(parent, stack, { kind, source, target: parent.path, keepsOthers: asset === '', time });
    if (site?.tree().every(({ opinions }) => opinions.length === 0) && !this.job.waits) {
      this.warn(`a ${kind} leads to ${quote(source)}, which is not in ${quote(stack.layer.name)}`);
    }
  }

  private addClasses(site: Site, kind: 'inherit' | 'specialize', field: string): void {
    const sources = site.opinions.map(({ spec }): ListSource<string, string> => [spec.fields.get(field), asName]);
    for (const source of composeList(sources, String, this.stage.budget)) {
      if (namesOf(source).length > 0)
        this.addClass(site, { kind, source, target: site.path, keepsOthers: true, time: SAME_TIME });
    }
  }

  private addClass(parent: Site, wanted: Arc, age = 0): Site | null {
    this.spendOnSearch();
    // A class that the prim has reached in another way keeps the rank that it has there.
    const isReached = !wanted.isSilent && this.hasReached(parent.stack, wanted.source);
    const isIt = ({ arc, path }: Site) =>
      arc.kind === wanted.kind && path === wanted.source && (isReached || wanted.isSilent || !arc.isSilent);
    return parent.children.find(isIt) ?? (isReached ? null : this.addArc(parent, parent.stack, wanted, age));
  }

  /** Whether the prim hears this path already. For an ancestor of an arc's target, the prim with the arc counts too. */
  private hasReached(stack: LayerStack, path: string): boolean {
    this.spendOnSearch();
    const isIt = (site: Site) => site.stack === stack && site.path === path && site.opinions.length > 0;
    const { root, outer } = this;
    return root.tree().some(isIt) || (outer?.indexer.hasReached(stack, path + outer.rest) ?? false);
  }

  private addArc(parent: Site, stack: LayerStack, arc: Arc, age = 0): Site | null {
    if (!arc.isSilent && this.makesCycle(parent, stack, arc)) return null;
    const site = arc.isSilent ? new Site(stack, arc.source, [], arc) : this.reach(parent, stack, arc);
    site.age = age;
    parent.add(site);
    this.visit(site);
    if (site.isClass) this.todo.implied.push(instanceOf(site));
    if (site.children.length > 0) this.todo.implied.push(site);
    return site;
  }

  /** The site at the far end of an arc, with all that its ancestors bring. Its own arcs are still to be followed. */
  private reach(parent: Site, stack: LayerStack, arc: Arc): Site {
    let site = new Site(stack, '/', stack.opinions);
    let { selections } = this.variants;
    for (const name of namesOf(arc.source)) {
      this.stage.budget.spend('steps', site.opinions.length);
      if (site.path !== '/') {
        const outer = { indexer: this, site: parent, arc, rest: arc.source.slice(site.path.length) };
        const ancestor = new Indexer(this.stage, this.job, site, selections, outer);
        ancestor.run();
        selections = ancestor.variants.selections;
      }
      site = site.descend(name, { hears: isInstance(site) ? isShared : undefined, keepsClasses: true });
    }
    site.arc = arc;
    return site;
  }

  /** Repeats a site's classes in its parent's layers, so that stronger layers can change a class of an asset. */
  private imply(site: Site): void {
    if (!site.parent) return;
    // The bases of a class are repeated with that class, from the prim that has it.
    const own = site.children.filter((child) => !(site.isClass && child.age === site.age));
    this.repeat(own, site.parent, site.age, (path) => site.toParent(path, true));
  }

  /** A copy is as old as the youngest of the arcs that bring it, whichever prim first has something to hear from it. */
  private repeat(
    sites: readonly Site[],
    parent: Site,
    oldest: number,
    translate: (path: string) => string | null,
  ): void {
    for (const site of sites.filter(({ isClass }) => isClass)) {
      const source = translate(site.path);
      if (source === null || source === parent.path) continue;
      // In the same layers it would only say the same again, more strongly than it should.
      const isSilent = source === site.path && parent.stack === site.stack;
      const arc = { ...site.arc, source, target: parent.path, origin: site.arc, isSilent };
      const copy = this.addClass(parent, arc, Math.min(site.age, oldest));
      const inCopy = (path: string) => movePath(path, site.path, source) ?? translate(path);
      if (copy) this.repeat(site.children, copy, Math.min(copy.age, oldest), inCopy);
    }
  }

  /** An arc may not lead to a prim on the way to it, nor to an ancestor or a descendant of one. */
  private makesCycle(parent: Site, stack: LayerStack, arc: Arc): boolean {
    const way: Site[] = [];
    let path = arc.source;
    for (let at: Pick<Outer, 'indexer' | 'site'> | null = { indexer: this, site: parent }; at; at = at.indexer.outer) {
      for (let site: Site | null = at.site; site; site = site.parent) {
        if (way.push(site) > MAX_ARC_DEPTH) throw this.overLimit(`its arcs lead more than ${MAX_ARC_DEPTH} deep`);
        if (site.stack !== stack || !(hasPrefix(site.path, path) || hasPrefix(path, site.path))) continue;
        if (arc.origin) return true;
        this.stage.budget.spend('steps', way.length * STEPS_A_LINK);
        const nameOf = (step: Pick<Site, 'stack' | 'path'>) => `${step.stack.layer.name}<${step.path}>`;
        this.warn(
          `arcs form ${describeCycle([...new Set(way.reverse().map(nameOf)), nameOf({ stack, path })], String)}`,
        );
        return true;
      }
      path += at.indexer.outer?.rest ?? '';
    }
    return false;
  }

  private overLimit(message: string): Error {
    return this.stage.report.error('LIMIT_EXCEEDED', quote(this.job.path), message);
  }

  private warn(message: string): void {
    this.stage.report.warn(quote(this.job.path), message);
  }
}

/** The site that has a class, past the classes that have it as a base; but a class within a class belongs to that. */
function instanceOf(site: Site): Site {
  let at = site;
  while (at.isClass) {
    const { age } = at;
    let first = at;
    for (; at.isClass && at.age === age; at = at.parent as Site) first = at;
    if (at.isClass && hasPrefix(first.path, at.arc.source)) break;
  }
  return at;
}

function linksOf({ opinions }: Site, field: string, budget: Budget): Link[] {
  const sources = opinions.map(
    (opinion): ListSource<LayerLink, Link> => [
      opinion.spec.fields.get(field),
      (link) => (typeof link === 'object' ? { ...link, opinion } : null),
    ],
  );
  // A relative path means another file in another folder.
  const keyOf = ({ asset, prim, offset, scale, opinion }: Link): string => {
    budget.spendOnPaths(asset + prim);
    return JSON.stringify([asset.startsWith('.') ? folderOf(opinion.layer.name) : '', asset, prim, offset, scale]);
  };
  return composeList(sources, keyOf, budget);
}
