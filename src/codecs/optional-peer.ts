import { HelioError } from '../base/errors.ts';

/** What to append to each one's name to get a version that package.json allows. */
export const PEER_VERSIONS = {
  webgpu: '@0.6.2',
  sharp: '',
  'web-ifc': '@0.0.81',
  '@gltf-transform/core': '@4',
  meshoptimizer: '@1',
};

export type Peer = keyof typeof PEER_VERSIONS;

/** Words a failed import of a peer. `helio view` puts in `installer` how a package gets to where it is installed. */
export function peerRefusal(name: Peer, purpose: string, cause: unknown): HelioError {
  const { code, installer = 'npm install' } = cause as { code?: string; installer?: string };
  const state = code === 'ERR_MODULE_NOT_FOUND' ? 'is not installed' : `did not load (${String(cause).split('\n')[0]})`;
  const message = `${purpose} needs the package "${name}", which ${state}; run: ${installer} ${name}${PEER_VERSIONS[name]}`;
  return new HelioError('UNSUPPORTED', message.trim(), { cause });
}

/** Loads a package that only Node needs. The name is a variable so that a browser's bundler does not follow it. */
export async function importPeer<Module>(name: 'webgpu' | 'sharp', purpose: string): Promise<Module> {
  try {
    return await import(/* @vite-ignore */ /* webpackIgnore: true */ name);
  } catch (cause) {
    throw peerRefusal(name, purpose, cause);
  }
}

export function inNode(): boolean {
  return (globalThis as { process?: { versions?: { node?: string } } }).process?.versions?.node !== undefined;
}
