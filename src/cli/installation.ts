// Where this package is installed, what is installed beside it, and the line that adds to that.
import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, sep } from 'node:path';
import { HelioError, quote } from '../base/errors.ts';
import { PEER_VERSIONS, type Peer } from '../codecs/optional-peer.ts';

export const packageFolder = (): string => dirname(createRequire(import.meta.url).resolve('helio-scene/package.json'));

/** A package's folder. Node's own resolver would give its build for Node, and remember that one was missing. */
export function findPackage(name: string, from: string): string | null {
  for (let folder = from; ; folder = dirname(folder)) {
    const found = join(folder, 'node_modules', name);
    if (existsSync(join(found, 'package.json'))) return realpathSync(found);
    if (folder === dirname(folder)) return null;
  }
}

/** One word of a command line, for the user's shell. */
export function shellWord(word: string): string {
  if (/^[\w./:@-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** `npm install`, with the flags that make it install beside this package, from the folder that the user is in. */
export function installer(): string {
  const modules = dirname(packageFolder());
  if (basename(modules) !== 'node_modules') return 'npm install';
  const holder = dirname(modules);
  if (existsSync(join(holder, 'package.json'))) {
    return projectOf(process.cwd()) === holder ? 'npm install' : `npm install --prefix ${shellWord(holder)}`;
  }
  // Global packages are in PREFIX/lib/node_modules, and on Windows in PREFIX\node_modules.
  if (process.platform === 'win32') return `npm install -g --prefix ${shellWord(holder)}`;
  if (basename(holder) !== 'lib') return 'npm install';
  return `npm install -g --prefix ${shellWord(dirname(holder))}`;
}

/** As npm finds it: the nearest folder that has a package.json or a node_modules. */
function projectOf(folder: string): string {
  const isProject = ['package.json', 'node_modules'].some((name) => existsSync(folder + sep + name));
  return isProject || folder === dirname(folder) ? folder : projectOf(dirname(folder));
}

/**
 * Refuses unless each of `needed` is installed. One line installs all that are missing, and those of `likely` too, so
 * that the user is not sent back for a second.
 */
export function checkPeers(command: string, needed: readonly Peer[], likely: readonly Peer[] = []): void {
  const isMissing = (name: Peer): boolean => !isInstalled(name);
  const missing = needed.filter(isMissing);
  if (missing.length === 0) return;
  const names = new Intl.ListFormat('en-GB').format(missing.map(quote));
  const what = missing.length > 1 ? `the packages ${names}, which are` : `the package ${names}, which is`;
  const specs = [...missing, ...likely.filter(isMissing)].map((name) => name + PEER_VERSIONS[name]);
  throw new HelioError(
    'UNSUPPORTED',
    `helio ${command} needs ${what} not installed; run: npm install ${specs.join(' ')}`,
  );
}

function isInstalled(name: Peer): boolean {
  try {
    return Boolean(createRequire(import.meta.url).resolve(name));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND';
  }
}
