import { checkNumber, checkObject } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type { AssetContent } from '../../scene/asset.ts';
import type { Progress } from '../source/progress.ts';

export interface RepeatOptions {
  /**
   * Finds parts of one shape, also where each has its transform baked into its vertices, and lets them share
   * one geometry. Vertices may differ by their rounding, and by a `tolerance` in their own units. Default: false.
   */
  findRepeats?: boolean | { tolerance?: number };
}

/** The tolerance, or null if repeats are not looked for. */
export function checkRepeats({ findRepeats = false }: RepeatOptions): number | null {
  if (typeof findRepeats === 'boolean') return findRepeats ? 0 : null;
  if (typeof findRepeats !== 'object') throw invalid('findRepeats', 'a boolean or { tolerance }', findRepeats);
  return checkNumber('findRepeats.tolerance', checkObject('findRepeats', findRepeats).tolerance ?? 0, 0);
}

/** For a format that keeps positions as floats. The code is fetched only by a load that asks for it. */
export async function withRepeatsShared(
  content: AssetContent,
  tolerance: number | null,
  progress: Progress,
): Promise<AssetContent> {
  if (tolerance === null) return content;
  const { shareRepeats } = await import('./share-repeats.ts');
  return shareRepeats(content, { tolerance, wasFloats: true, pause: () => progress.pause() });
}
