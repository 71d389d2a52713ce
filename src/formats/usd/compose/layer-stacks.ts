import { quote } from '../../../base/errors.ts';
import type { Report } from '../../report.ts';
import { ReadFailure } from '../../source/read-failure.ts';
import type { Budget } from '../budget.ts';
import { readCrateLayer } from '../layer/crate.ts';
import { blame, LayerFault, type LayerLink, type PrimSpec, SAME_TIME, type TimeMap, Unread } from '../layer/layer.ts';
import { readTextLayer } from '../layer/text.ts';
import { type Files, nameOf, type Place, type StageFile } from './files.ts';

/** A layer may come into a stack along several ways, so their number could double with each level. */
const MAX_STACK_LAYERS = 10_000;
/** A server or a link to a folder can give a layer new names without end. */
const MAX_STAGE_LAYERS = 2 ** 17;
/** Of parsing. */
const STEPS_A_BYTE = 16;
const DEFAULT_RATE = 24;
/** What USD reads through plug-ins. */
const FOREIGN = /\.(mtlx|abc|obj|fbx|gltf|glb|drc|mdl|vdb)$/i;

export interface Layer {
  readonly name: string;
  readonly place: Place;
  readonly root: PrimSpec;
  /** Time codes a second. */
  readonly rate: number;
}

/** What one layer says of a prim. */
export interface Opinion {
  readonly layer: Layer;
  readonly spec: PrimSpec;
  /** From the layer's time to its stack's. */
  readonly time: TimeMap;
}

/** A layer and its sublayers, strongest first, as their opinions of the root. */
export interface LayerStack {
  readonly layer: Layer;
  readonly opinions: readonly Opinion[];
}

interface Sublayer {
  readonly layer: Layer;
  /** To the time of the layer that lists it. */
  readonly time: TimeMap;
}

/** First `inner`, then `outer`. */
export function chainTime(outer: TimeMap, inner: TimeMap): TimeMap {
  if (inner === SAME_TIME) return outer;
  return { offset: inner.offset * outer.scale + outer.offset, scale: inner.scale * outer.scale };
}

/** From the time of a linked layer to that of the layer with the link. A second stays a second. */
export function linkTime({ offset, scale }: LayerLink, from: Layer, to: Layer): TimeMap {
  const isValid = Number.isFinite(offset) && Number.isFinite(scale) && scale !== 0;
  return { offset: isValid ? offset : 0, scale: ((isValid ? scale : 1) * from.rate) / to.rate };
}

/** Loads layers, each once. Composition asks for what it needs, and goes on when `settle` has fetched that. */
export class LayerStacks {
  private readonly layers = new Map<string, Layer>();
  private readonly stacks = new Map<Layer, Promise<LayerStack>>();
  /** By the layer that asked, and the path as it wrote it. Undefined while it loads, and null if it cannot. */
  private readonly asked = new Map<Layer, Map<string, LayerStack | null | undefined>>();
  private readonly sublayers = new Map<Layer, Promise<Sublayer[]>>();
  private readonly loads: (() => Promise<unknown>)[] = [];
  private readonly files: Files;
  private readonly report: Report;
  private readonly budget: Budget;

  constructor(files: Files, report: Report, budget: Budget) {
    this.budget = budget;
    this.files = files;
    this.report = report;
  }

  open(file: StageFile): Promise<LayerStack> {
    return this.stackOf(this.parse(file));
  }

  /** Undefined until the next `settle`; null if there is no such layer, which has been reported. */
  ask(asset: string, from: Layer): LayerStack | null | undefined {
    const answers = this.asked.get(from) ?? new Map<string, LayerStack | null | undefined>();
    this.asked.set(from, answers);
    if (!answers.has(asset)) {
      answers.set(asset, undefined);
      this.loads.push(async () => {
        const layer = await this.load(asset, from);
        answers.set(asset, layer && (await this.stackOf(layer)));
      });
    }
    return answers.get(asset);
  }

  async settle(): Promise<void> {
    await Promise.all(this.loads.splice(0).map((load) => load()));
  }

  private async load(asset: string, from: Layer): Promise<Layer | null> {
    this.budget.spendOnPaths(from.name + asset);
    try {
      if (FOREIGN.test(asset)) throw new ReadFailure('is in another format than USD, which is not read');
      return this.parse(await this.files.find(asset, from.place));
    } catch (error) {
      if (!(error instanceof ReadFailure)) throw error;
      const message = `the layer ${quote(asset)} ${error.message}`;
      // Only the caller can mend that, and a stage without the layer would be of no use to them.
      if (error.isForbidden) throw this.report.error(error.code, this.placeOf(from), message);
      this.report.warn(this.placeOf(from), message);
      return null;
    }
  }

  /** For a message. The report names the root file itself. */
  placeOf(layer: Layer): string {
    return layer === this.layers.values().next().value ? '' : quote(layer.name);
  }

  private parse(file: StageFile): Layer {
    const { place, bytes } = this.files.layerIn(file);
    const name = nameOf(place);
    const known = this.layers.get(name);
    if (known) return known;
    if (this.layers.size >= MAX_STAGE_LAYERS)
      throw new LayerFault(`it has over ${MAX_STAGE_LAYERS} layers`, 'LIMIT_EXCEEDED');
    // One file may be read under many names.
    this.budget.spend('steps', bytes.length * STEPS_A_BYTE);
    const root = blame(name, () => readLayer(bytes, name, this.budget));
    const rates = [root.fields.get('timeCodesPerSecond'), root.fields.get('framesPerSecond'), DEFAULT_RATE];
    const rate = rates.find((each) => typeof each === 'number' && each > 0 && each < Infinity) as number;
    const layer = { name, place, root, rate };
    this.layers.set(name, layer);
    if (['relocates', 'layerRelocates'].some((field) => root.fields.get(field) instanceof Unread)) {
      this.report.warn(this.placeOf(layer), 'relocates are not applied, so prims keep their first paths');
    }
    return layer;
  }

  private stackOf(layer: Layer): Promise<LayerStack> {
    const stack = this.stacks.get(layer) ?? this.gather(layer);
    this.stacks.set(layer, stack);
    return stack;
  }

  private async gather(top: Layer): Promise<LayerStack> {
    const opinions: Opinion[] = [];
    for (const todo = [{ chain: [top], time: SAME_TIME }]; todo.length > 0; ) {
      const { chain, time } = todo.pop() as (typeof todo)[number];
      const layer = chain[chain.length - 1];
      if (opinions.push({ layer, spec: layer.root, time }) > MAX_STACK_LAYERS) {
        throw this.report.error('LIMIT_EXCEEDED', this.placeOf(top), `has over ${MAX_STACK_LAYERS} sublayers`);
      }
      const sublayers = this.sublayers.get(layer) ?? this.loadSublayers(layer);
      this.sublayers.set(layer, sublayers);
      for (const { layer: sublayer, time: inner } of (await sublayers).toReversed()) {
        this.budget.spend('arcs', 1);
        this.budget.spend('steps', chain.length);
        const longer = [...chain, sublayer];
        if (!chain.includes(sublayer)) todo.push({ chain: longer, time: chainTime(time, inner) });
        else
          this.report.warn(
            '',
            `sublayers form ${describeCycle(longer.slice(chain.indexOf(sublayer)), ({ name }) => name)}`,
          );
      }
    }
    return { layer: top, opinions };
  }

  private async loadSublayers(from: Layer): Promise<Sublayer[]> {
    const links = ((from.root.fields.get('subLayers') ?? []) as LayerLink[]).filter(({ asset }) => asset !== '');
    this.budget.spend('arcs', links.length);
    const layers = await Promise.all(links.map(({ asset }) => this.load(asset, from)));
    return layers.flatMap((layer, i) => (layer ? { layer, time: linkTime(links[i], from, layer) } : []));
  }
}

/** Of a long one, the first steps and the last. */
export function describeCycle<T>(steps: readonly T[], nameOf: (step: T) => string): string {
  const names = (some: readonly T[]) => some.map((step) => quote(nameOf(step))).join(' → ');
  const shown = steps.length > 8 ? `${names(steps.slice(0, 4))} → … → ${names(steps.slice(-3))}` : names(steps);
  return `a cycle, which is cut at its last step: ${shown}`;
}

function readLayer(bytes: Uint8Array, name: string, budget: Budget): PrimSpec {
  const start = new TextDecoder().decode(bytes.subarray(0, 64));
  if (start.startsWith('PXR-USDC')) return readCrateLayer(bytes, name, budget);
  if (!/^\s*#usda\b/.test(start))
    throw new LayerFault('is not a USD layer: it starts with neither "#usda" nor "PXR-USDC"');
  let text: string;
  try {
    text = new TextDecoder().decode(bytes);
  } catch {
    throw new LayerFault('is more text than a string can hold; save it as .usdc', 'LIMIT_EXCEEDED');
  }
  return readTextLayer(text);
}
