import { Asset, type AssetContent } from '../../scene/asset.ts';
import type { Prim } from './compose/prim.ts';
import { hasPlace } from './convert/census.ts';

/** One set of variants of one prim. */
export interface UsdVariantSet {
  /** Of the prim, such as `/World/Car`. */
  readonly path: string;
  /** Of the set. */
  readonly name: string;
  /** The names to choose from. */
  readonly variants: readonly string[];
  /** Null if neither the stage nor the caller chose one. */
  readonly selected: string | null;
}

/** A prim that has a payload. */
export interface UsdPayload {
  /** Of the prim, such as `/World/Car`. */
  readonly path: string;
  /** Whether the option `payloads` took it. */
  readonly loaded: boolean;
}

/** An asset that also tells what else its stage could have been. Load that, and `reimport` it, to switch. */
export class UsdAsset extends Asset {
  /** Those that the chosen variants and the loaded payloads bring, in the order of the prims. */
  readonly variantSets: readonly UsdVariantSet[];
  /** The prims that have a payload, loaded or not. */
  readonly payloads: readonly UsdPayload[];

  /** @internal */
  constructor(name: string, content: AssetContent, warnings: readonly string[], choices: Choices) {
    super(name, content, warnings);
    this.variantSets = choices.variantSets;
    this.payloads = choices.payloads;
  }
}

export type Choices = Pick<UsdAsset, 'variantSets' | 'payloads'>;

/** @internal */
export function listChoices(root: Prim): Choices {
  const variantSets: UsdVariantSet[] = [];
  const payloads: UsdPayload[] = [];
  for (const todo = [root]; todo.length > 0; ) {
    const prim = todo.pop() as Prim;
    const { path, data } = prim;
    for (const [name, { names, selected }] of data.variantSets) {
      variantSets.push({ path, name, variants: [...names].sort(), selected: selected || null });
    }
    if (data.payload !== 'none') payloads.push({ path, loaded: data.payload === 'loaded' });
    if (!hasPlace(prim)) continue;
    for (const child of [...prim.children.values()].reverse()) if (child.data.isDefined) todo.push(child);
  }
  return { variantSets, payloads };
}
