import type { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { HelioError } from '../base/errors.ts';
import { peerRefusal } from '../codecs/optional-peer.ts';

export type Simplifier = typeof MeshoptSimplifier;

export async function loadSimplifier(user = 'generateLods'): Promise<Simplifier> {
  const { MeshoptSimplifier: simplifier } = await import('meshoptimizer/simplifier').catch((cause) => {
    throw peerRefusal('meshoptimizer', user, cause);
  });
  try {
    if (!simplifier.supported) throw new Error('WebAssembly is missing');
    await simplifier.ready;
  } catch (cause) {
    throw new HelioError('UNSUPPORTED', `${user} needs WebAssembly, which cannot run here`, { cause });
  }
  return simplifier;
}
