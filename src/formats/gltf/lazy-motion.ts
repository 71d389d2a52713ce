import { HelioError } from '../../base/errors.ts';
import type { Document } from './document.ts';
import type { Motion } from './motion.ts';

function moves(document: Document, usedMeshes: readonly number[]): boolean {
  const hasTargets = (mesh: number): boolean =>
    document.meshes
      .at(mesh)
      .list('primitives')
      .objects()
      .some((primitive) => primitive.list('targets').length > 0);
  return document.animations.length > 0 || document.skins.length > 0 || usedMeshes.some(hasTargets);
}

/** Null for a file with no animation, skin or morph target, so that a page of such files never fetches that code. */
export async function importMotion(document: Document, usedMeshes: readonly number[]): Promise<typeof Motion | null> {
  if (!moves(document, usedMeshes)) return null;
  try {
    return (await import('./motion.ts')).Motion;
  } catch (cause) {
    throw new HelioError('UNSUPPORTED', 'the code that reads animations, skins and morph targets did not load', {
      cause,
    });
  }
}
