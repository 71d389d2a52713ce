// The only file of the importers that knows Node. It asks for Node's modules at run time, so that
// bundlers find no import to resolve or to warn of.
import { MAX_FILE_BYTES } from '../../base/limits.ts';
import { notFound, outsideFolder, ReadFailure, tooLarge } from './read-failure.ts';

export const hasDisk = (): boolean => typeof globalThis.process?.getBuiltinModule === 'function';

const files = () => process.getBuiltinModule('node:fs/promises');
const paths = () => process.getBuiltinModule('node:path');
const urls = () => process.getBuiltinModule('node:url');

export const urlOfPath = (path: string): URL => urls().pathToFileURL(path);

export function pathOfUrl(url: URL | string): string {
  try {
    return urls().fileURLToPath(url);
  } catch (error) {
    throw new ReadFailure('is not a path on this computer', 'INVALID_FILE', error);
  }
}

/** Reads the file that the caller named, which may be a pipe. */
export async function readNamedFile(url: URL, signal: AbortSignal): Promise<Uint8Array> {
  try {
    return await readWhole(pathOfUrl(url), true, signal);
  } catch (error) {
    throw isMissing(error) ? new ReadFailure('was not found') : unreadable(error);
  }
}

/** The real path of the first of `spellings` that exists. If `confined`, not even a link leads out of the folder. */
export async function locateSibling(folderUrl: URL, spellings: string[], confined: boolean): Promise<string> {
  const folder = pathOfUrl(folderUrl);
  for (const [i, spelling] of [...spellings, ...spellings].entries()) {
    const path = paths().resolve(folder, spelling);
    // Checked before the disk is asked, so that a file cannot learn what exists outside.
    if (confined && !isInside(folder, path)) throw outsideFolder();
    try {
      const real = await files().realpath(i < spellings.length ? path : await inAnyCase(folder, path));
      if (confined && !isInside(await files().realpath(folder), real)) throw outsideFolder();
      return real;
    } catch (error) {
      if (!isMissing(error)) throw unreadable(error);
    }
  }
  throw notFound();
}

/** Windows and macOS find `Wood.PNG` by `wood.png`, so files made there say so. It looks only within `folder`. */
async function inAnyCase(folder: string, path: string): Promise<string> {
  if (!isInside(folder, path)) return path;
  const fold = (name: string) => name.normalize().toLowerCase();
  const top = await files().realpath(folder);
  let found = top;
  for (const step of paths().relative(folder, path).split(paths().sep)) {
    const matches = (await files().readdir(found)).filter((name) => fold(name) === fold(step));
    found = await files().realpath(paths().join(found, matches.length === 1 ? matches[0] : step));
    if (!isInside(top, found)) return path;
  }
  return found;
}

export async function readSibling(path: string, signal: AbortSignal): Promise<Uint8Array> {
  try {
    return await readWhole(path, false, signal);
  } catch (error) {
    throw unreadable(error);
  }
}

async function readWhole(path: string, allowPipe: boolean, signal: AbortSignal): Promise<Uint8Array> {
  const status = await files().stat(path);
  // A device can be endless, and a pipe that nobody writes to never ends.
  if (!status.isFile() && !(allowPipe && status.isFIFO())) {
    throw new ReadFailure(status.isDirectory() ? 'is a folder, not a file' : 'is not a regular file');
  }
  if (status.size > MAX_FILE_BYTES) throw tooLarge();
  return files().readFile(path, { signal });
}

function isInside(folder: string, path: string): boolean {
  const { relative, isAbsolute, sep } = paths();
  const way = relative(folder, path);
  return way.split(sep, 1)[0] !== '..' && !isAbsolute(way);
}

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? 'unknown error';

const isMissing = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(codeOf(error));

function unreadable(error: unknown): ReadFailure {
  if (error instanceof ReadFailure) return error;
  return new ReadFailure(`could not be read (${codeOf(error)})`, 'INVALID_FILE', error);
}
