import { HelioError } from '../base/errors.ts';

const INSTALL_NAMES = { webgpu: 'webgpu@0.6.2', sharp: 'sharp' };

/** Loads a package that only Node needs. The name is a variable so that a browser's bundler does not follow it. */
export async function importPeer<Module>(name: keyof typeof INSTALL_NAMES, purpose: string): Promise<Module> {
  try {
    return await import(/* @vite-ignore */ /* webpackIgnore: true */ name);
  } catch (cause) {
    const missing = (cause as { code?: string }).code === 'ERR_MODULE_NOT_FOUND';
    const state = missing ? 'is not installed' : `did not load (${String(cause).split('\n')[0]})`;
    const remedy = `run: npm install ${INSTALL_NAMES[name]}`;
    throw new HelioError('UNSUPPORTED', `${purpose} needs the package "${name}", which ${state}; ${remedy}`, { cause });
  }
}

export function inNode(): boolean {
  return (globalThis as { process?: { versions?: { node?: string } } }).process?.versions?.node !== undefined;
}
