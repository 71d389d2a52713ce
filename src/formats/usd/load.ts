// A load reads layers (`layer`), composes them into a stage (`compose`), and makes an asset of that (`convert`).
import { checkArray, checkChoice, checkObject, checkString } from '../../base/arguments.ts';
import { HelioError, invalid, quote } from '../../base/errors.ts';
import { checkRepeats, type RepeatOptions, withRepeatsShared } from '../repeats/options.ts';
import { Report } from '../report.ts';
import { Progress } from '../source/progress.ts';
import { ReadFailure } from '../source/read-failure.ts';
import { type FileInput, openSource, type SourceOptions } from '../source/source.ts';
import { listChoices, UsdAsset } from './asset.ts';
import { openStage } from './compose/open-stage.ts';
import type { Prim } from './compose/prim.ts';
import type { StageChoices } from './compose/stage.ts';
import { convertStage } from './convert/content.ts';
import { LayerFault } from './layer/layer.ts';

/** What a part of a stage is meant for. */
export type UsdPurpose = 'default' | 'render' | 'proxy' | 'guide';

/** For `loadUsd`. */
export interface LoadUsdOptions extends SourceOptions, RepeatOptions {
  /** Variants to take in place of the stage's own choice, as in `{ '/Car': { paint: 'red' } }`. */
  variants?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** Whether to load payloads: all (default), none, or those of the prims whose paths a function accepts. */
  payloads?: boolean | ((path: string) => boolean);
  /** Prims of other purposes become nodes with nothing to draw. Default: `['default', 'render']`. */
  purposes?: readonly UsdPurpose[];
}

/** Reads a `.usd`, `.usda`, `.usdc` or `.usdz` file, told apart by content, with all the layers that it leads to. */
export async function loadUsd(file: FileInput, options: LoadUsdOptions = {}): Promise<UsdAsset> {
  const choices = checkChoices(checkObject('options', options));
  const purposes = checkArray('purposes', options.purposes ?? ['default', 'render']).map((purpose, i) =>
    checkChoice(`purposes[${i}]`, purpose, ['default', 'render', 'proxy', 'guide']),
  );
  const repeats = checkRepeats(options);
  const progress = new Progress(options);
  return progress.watch(async () => {
    const source = await openSource(file, options, progress);
    const report = new Report(source.label);
    try {
      const stage = await openStage(source, report, choices);
      checkVariants(stage.root, choices);
      const converted = await convertStage(stage, source.stem, purposes, progress);
      const content = await withRepeatsShared(converted, repeats, progress);
      progress.finish();
      return new UsdAsset(source.stem, content, report.warnings(), listChoices(stage.root));
    } catch (error) {
      if (!(error instanceof LayerFault || error instanceof ReadFailure)) throw error;
      const layer = error instanceof LayerFault && error.layer !== source.label ? error.layer : undefined;
      throw report.error(error.code, layer === undefined ? '' : quote(layer), error.message);
    }
  });
}

function checkChoices({ variants = {}, payloads = true }: LoadUsdOptions): StageChoices {
  if (typeof payloads !== 'boolean' && typeof payloads !== 'function')
    throw invalid('payloads', 'a boolean or a function', payloads);
  const entries = Object.entries(checkObject('variants', variants));
  for (const [path, sets] of entries) {
    const name = `variants[${quote(path)}]`;
    for (const [set, variant] of Object.entries(checkObject(name, sets)))
      checkString(`${name}[${quote(set)}]`, variant);
  }
  return { variants: new Map(entries), payloads };
}

/** A choice that took no effect is most likely misspelt. */
function checkVariants(root: Prim, { variants }: StageChoices): void {
  const listed = (names: Iterable<string>) => Array.from(names, quote).sort().join(', ') || 'none';
  for (const [path, wishes] of variants) {
    const prim = root.find(path);
    if (prim?.path !== path) throw new HelioError('INVALID_ARGUMENT', `variants: the stage has no prim ${quote(path)}`);
    const sets = prim.data.variantSets;
    for (const [set, variant] of Object.entries(wishes)) {
      const names = sets.get(set)?.names;
      if (!names) throw invalid(`a variant set of ${quote(path)}`, `one of its own (${listed(sets.keys())})`, set);
      if (!names.has(variant))
        throw invalid(`the variant of ${quote(set)} on ${quote(path)}`, `one of ${listed(names)}`, variant);
    }
  }
}
