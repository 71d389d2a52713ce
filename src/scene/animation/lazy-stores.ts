import { HelioError } from '../../base/errors.ts';
import type { AnyStore } from '../../graph/components/store.ts';
import type { Graph } from '../../graph/graph.ts';

export const ANIMATION_KINDS = [
  'helio.animation',
  'helio.skin',
  'helio.morph',
  'helio.constraint',
  'helio.shotList',
] as const;

export type AnimationStores = Readonly<Record<string, (graph: Graph) => AnyStore>>;

/** For a reader whose file has one of `ANIMATION_KINDS`. A page of other files never fetches that code. */
export async function importAnimationStores(): Promise<AnimationStores> {
  try {
    return (await import('./stores.ts')).ANIMATION_STORES;
  } catch (cause) {
    throw new HelioError('UNSUPPORTED', 'the code that plays animations did not load', { cause });
  }
}
