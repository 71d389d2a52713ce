// The only file of the writers that knows Node. Like source/disk.ts, it asks for Node's modules at run time.
import { HelioError, invalid, quote } from '../base/errors.ts';
import { hasDisk } from './source/disk.ts';

const files = () => process.getBuiltinModule('node:fs/promises');
const paths = () => process.getBuiltinModule('node:path');

/** The last write to each file that is still under way. */
const writes = new Map<string, Promise<void>>();

/** Throws where there is no disk. */
export function checkPath(path: string | URL): string {
  if (!hasDisk()) throw new HelioError('UNSUPPORTED', 'a path can be written only in Node; store the bytes yourself');
  if (typeof path === 'string' && path !== '') return path;
  if ((path as URL | null)?.protocol !== 'file:') throw invalid('path', "a file's path, or a file: URL", path);
  return process.getBuiltinModule('node:url').fileURLToPath(path);
}

/** The file is complete or untouched, whenever the process or the machine stops. Writes to one path land in order. */
export async function writeWhole(path: string, bytes: Uint8Array): Promise<void> {
  const key = paths().resolve(path);
  const start = () => replaceFile(key, bytes);
  const write = writes.get(key)?.then(start, start) ?? start();
  writes.set(key, write);
  try {
    await write;
  } catch (cause) {
    throw new HelioError('INVALID_ARGUMENT', `cannot write ${quote(path)}: ${reasonOf(cause)}`, { cause });
  } finally {
    if (writes.get(key) === write) writes.delete(key);
  }
}

/** What the system says of a failed call, such as "no such file or directory". */
export function reasonOf(cause: unknown): string {
  const errors = process.getBuiltinModule('node:util').getSystemErrorMap();
  return errors.get((cause as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? String(cause);
}

async function replaceFile(path: string, bytes: Uint8Array): Promise<void> {
  const { open, realpath, rename, rm, stat, writeFile } = files();
  const existing = await stat(path).catch(() => null);
  // A rename would replace a pipe or a device, such as /dev/stdout, where it should be written to.
  if (existing && !existing.isFile()) return writeFile(path, bytes);
  const target = existing ? await realpath(path) : path;
  const folder = paths().dirname(target);
  const draft = paths().join(folder, `.helio-${crypto.randomUUID()}`);
  const file = await open(draft, 'wx', existing ? 0o600 : 0o666);
  try {
    try {
      await file.writeFile(bytes);
      // Some file systems have no permissions.
      if (existing) await file.chmod(existing.mode).catch(() => {});
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw error;
  }
  // This makes the new name last too. Windows cannot do it, and the file is whole without it.
  await syncFolder(folder).catch(() => {});
}

async function syncFolder(path: string): Promise<void> {
  const folder = await files().open(path, 'r');
  await folder.sync().finally(() => folder.close());
}
