// `--variant` takes a material variant by its name, and a USD variant as USD writes a selection: /Car{paint=red}.
import { HelioError, quote } from '../base/errors.ts';
import type { UsdVariantSet } from '../formats/usd/asset.ts';
import { getVariants, setVariant } from '../scene/edit/variants.ts';
import type { Scene } from '../scene/scene.ts';
import { someOf } from './word-lists.ts';

const SELECTION = /^(\/[^{}]*)\{([^={}]+)=([^{}]*)\}$/;

/** The `variants` of `loadUsd`. */
export function parseSelections(words: readonly string[]): Record<string, Record<string, string>> {
  const byPrim: Record<string, Record<string, string>> = {};
  for (const word of words) {
    const [, path, set, variant] = SELECTION.exec(word) ?? [];
    if (path === undefined) {
      const form = 'a variant of a USD stage is written as /Car{paint=red}';
      throw new HelioError('INVALID_ARGUMENT', `${form}, not as ${quote(word)}; "helio inspect" lists them`);
    }
    byPrim[path] = { ...byPrim[path], [set]: variant };
  }
  return byPrim;
}

export const listSelections = (sets: readonly UsdVariantSet[]): string[] =>
  sets.flatMap(({ path, name, variants }) => variants.map((variant) => `${path}{${name}=${variant}}`));

/** Shows each of the named material variants wherever there is one, and returns the names of all. */
export function showMaterialVariants(scene: Scene, names: readonly string[]): string[] {
  const roots = Array.from(scene.getRoots(), (root) => ({ root, variants: getVariants(scene, root) }));
  const all = [...new Set(roots.flatMap(({ variants }) => variants))];
  for (const name of names) {
    if (!all.includes(name)) {
      throw new HelioError(
        'INVALID_ARGUMENT',
        `no variant is named ${quote(name)}; the file has ${someOf(all, quote)}`,
      );
    }
    for (const { root, variants } of roots) if (variants.includes(name)) setVariant(scene, root, name);
  }
  return all;
}
