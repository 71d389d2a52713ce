// Composes a stage's tree of prims. Instances of one prototype share the prims below them.
import { quote } from '../../../base/errors.ts';
import { isStrings, MAX_PRIM_DEPTH, SAME_TIME, type TimeMap, tooDeep } from '../layer/layer.ts';
import { childPath, hasPrefix } from '../layer/paths.ts';
import { Forecast } from './forecast.ts';
import { type Composing, Indexer } from './indexer.ts';
import { chainTime, type LayerStack, type Opinion } from './layer-stacks.ts';
import { reordered } from './lists.ts';
import { isInstance, isShared, onWay, Site, strengthOrder } from './site.ts';
import type { Selections, VariantSet } from './variants.ts';

export interface StageChoices {
  /** By the path of a prim, and then by the name of a set. */
  readonly variants: ReadonlyMap<string, Readonly<Record<string, string>>>;
  readonly payloads: boolean | ((path: string) => boolean);
}

/** An opinion whose `time` leads all the way to the stage's. */
export interface StageOpinion extends Opinion {
  readonly site: Site;
}

/** An active prim. */
export interface Composed {
  readonly name: string;
  /** Inside a prototype, the path under the first of its instances. */
  readonly path: string;
  /** Strongest first. */
  readonly opinions: readonly StageOpinion[];
  /** False for a class, and for an `over` with nothing under it. Those are not drawn, but may hold what is referred to. */
  readonly isDefined: boolean;
  readonly variantSets: ReadonlyMap<string, VariantSet>;
  readonly payload: 'none' | 'loaded' | 'unloaded';
  /** Null where a name turned out to be inactive. */
  readonly children: (Composed | null)[];
  /** Of an instance: the first instance of its prototype, whose children are its own too. */
  prototype: Composed | null;
}

/** A child that is yet to be composed. */
interface Task {
  readonly parent: Composed;
  readonly place: number;
  readonly name: string;
  readonly site: Site;
  readonly selections: Selections;
  readonly depth: number;
}

export class StageComposer {
  private tasks: Task[] = [];
  /** Each adds the children of a repeat, once the forecast is made. */
  private readonly putOff: (() => void)[] = [];
  private forecast: Forecast | null;
  private readonly prototypes = new Map<string, Composed>();
  private readonly stage: Composing;
  private readonly choices: StageChoices;

  constructor(stage: Composing, choices: StageChoices) {
    this.stage = stage;
    this.choices = choices;
    // The caller's choices go by path, and so tell repeats apart.
    this.forecast = choices.variants.size === 0 && typeof choices.payloads === 'boolean' ? new Forecast() : null;
  }

  async compose(stack: LayerStack): Promise<Composed> {
    const site = new Site(stack, '/', stack.opinions);
    const root = primOf('', site, new Map(), 'none');
    this.addChildren(root, site, null, 0);
    await this.finishTasks();
    if (this.forecast) this.stage.budget.expect('prims', this.forecast.count(root));
    this.forecast = null;
    for (const addChildren of this.putOff.splice(0)) addChildren();
    await this.finishTasks();
    return root;
  }

  /** Goes as far as the layers at hand allow, then fetches all that are wanted at once, and so on. */
  private async finishTasks(): Promise<void> {
    while (this.tasks.length > 0) {
      const waiting: Task[] = [];
      for (const task of this.tasks) {
        if (task.depth > MAX_PRIM_DEPTH) throw tooDeep();
        if (!this.composeChild(task)) waiting.push(task);
      }
      this.tasks = waiting;
      await this.stage.stacks.settle();
    }
  }

  /** Returns false if it needs a layer that has not loaded. */
  private composeChild({ parent, place, name, site: above, selections, depth }: Task): boolean {
    const path = childPath(parent.path, name);
    this.stage.budget.spend('steps', parent.opinions.length);
    const site = above.descend(name, { hears: parent.prototype ? isShared : undefined });
    const { payloads } = this.choices;
    let payload: Composed['payload'] = 'none';
    const loadsPayloads = (): boolean => {
      if (payload === 'none')
        payload = (typeof payloads === 'boolean' ? payloads : payloads(path)) ? 'loaded' : 'unloaded';
      return payload === 'loaded';
    };
    const job = { path, wishes: this.choices.variants.get(path), loadsPayloads, waits: false, sites: 0, size: 0 };
    const indexer = new Indexer(this.stage, job, site, selections);
    indexer.run();
    if (job.waits) return false;

    const prim = primOf(name, site, indexer.variants.sets, payload);
    if (fieldOf(prim, 'active') === false) return true;
    parent.children[place] = prim;
    if (isInstance(site)) {
      const key = this.keyOf(prim, site);
      prim.prototype = this.prototypes.get(key) ?? prim;
      this.prototypes.set(key, prim.prototype);
    }
    if ((prim.prototype ?? prim) === prim) {
      const { selections: chosen } = indexer.variants;
      if (this.forecast?.isRepeat(prim)) this.putOff.push(() => this.addChildren(prim, site, chosen, depth));
      else this.addChildren(prim, site, chosen, depth);
    }
    if (prim.opinions.some(({ spec }) => spec.fields.has('clips'))) {
      this.stage.report.warn(quote(path), 'value clips are not read, so what they animate keeps its default');
    }
    return true;
  }

  /** Weaker layers name their children first. */
  private addChildren(parent: Composed, site: Site, selections: Selections, depth: number): void {
    const { budget } = this.stage;
    let names = new Set<string>();
    for (let i = parent.opinions.length - 1; i >= 0; i--) {
      const { spec, site: from } = parent.opinions[i];
      if (parent.prototype && !isShared(from)) continue;
      const order = spec.fields.get('primOrder');
      budget.spend('steps', spec.children.size + (isStrings(order) ? 8 * (names.size + order.length) : 0));
      for (const name of spec.children.keys()) names.add(name);
      if (isStrings(order)) names = new Set(reordered([...names], order));
    }
    budget.spend('prims', names.size);
    for (const name of names) {
      this.tasks.push({ parent, place: parent.children.push(null) - 1, name, site, selections, depth: depth + 1 });
    }
  }

  /** Instances share a prototype if they have the same arcs, and the caller wants nothing particular inside one. */
  private keyOf({ path, payload }: Composed, root: Site): string {
    const sites = strengthOrder(root).filter((site) => isShared(site) && site.opinions.length > 0);
    const arcs = sites.map((site) => [site.stack.layer.name, site.path, selectionsTo(site), timeOf(site)]);
    const isParticular = [...this.choices.variants.keys()].some((other) => other !== path && hasPrefix(other, path));
    return JSON.stringify([arcs, payload, isParticular && path]);
  }
}

function primOf(
  name: string,
  root: Site,
  variantSets: Composed['variantSets'],
  payload: Composed['payload'],
): Composed {
  const opinions = strengthOrder(root).flatMap((site) => {
    const toStage = timeOf(site);
    return site.opinions.map(({ layer, spec, time }) => ({ layer, spec, site, time: chainTime(toStage, time) }));
  });
  // An unloaded payload may be all that defines its prim.
  const isDefined = defines(opinions) ?? payload === 'unloaded';
  return { name, path: root.path, opinions, isDefined, variantSets, payload, children: [], prototype: null };
}

/** The strongest opinion of one of a prim's own fields. */
function fieldOf({ opinions }: Composed, name: string): unknown {
  return opinions.find(({ spec }) => spec.fields.has(name))?.spec.fields.get(name);
}

/** Null if every opinion is an `over`. A class that is inherited does not make its heir a class. */
function defines(opinions: readonly StageOpinion[]): boolean | null {
  for (const { spec, site } of opinions) {
    const specifier = spec.fields.get('specifier');
    if (specifier === 'def') return true;
    if (specifier === 'class' && !onWay(site, ({ arc, age }) => arc.kind === 'inherit' && age === 0)) return false;
  }
  return null;
}

function timeOf(site: Site): TimeMap {
  let time = SAME_TIME;
  for (let at: Site | null = site; at; at = at.parent) time = chainTime(at.arc.time, time);
  return time;
}

function selectionsTo(site: Site): string {
  let selections = '';
  for (let at: Site | null = site; at?.arc.selection; at = at.parent) selections += at.arc.selection;
  return selections;
}
