import { type UnzipFileFilter, unzipSync } from 'fflate';
import { ReadFailure } from './source/read-failure.ts';

/** Each file has an entry of this many bytes in an archive's directory. */
const ENTRY_BYTES = 46;

export const isZip = (bytes: Uint8Array): boolean => bytes[0] === 0x50 && bytes[1] === 0x4b;

/**
 * The files that `takes` accepts, in the archive's order. It is told each one's size before any room is made for it,
 * and may throw. What macOS adds to an archive is left out.
 */
export function unzip(archive: Uint8Array, takes: (name: string, size: number) => boolean): Map<string, Uint8Array> {
  const damaged = (what: string) => new ReadFailure(`is a damaged archive: ${what}`);
  const read = (filter: UnzipFileFilter) => {
    try {
      return unzipSync(archive, { filter });
    } catch (error) {
      throw error instanceof ReadFailure ? error : damaged((error as Error).message);
    }
  };
  const sizes = new Map<string, number>();
  let room = archive.length;
  read(({ name, size, originalSize }) => {
    // Entries that shared their data would be inflated over and over.
    room -= size + ENTRY_BYTES;
    if (!(room >= 0)) throw damaged('its directory lists more than it holds');
    sizes.set(name, (sizes.get(name) ?? 0) + Math.max(size, originalSize));
    return false;
  });
  // The library keeps the files in a plain object, which cannot hold one of these names.
  for (const [name, size] of sizes)
    if (name === '__proto__' || name.startsWith('__MACOSX/') || !takes(name, size)) sizes.delete(name);
  const files = read(({ name }) => sizes.has(name));
  return new Map(Array.from(sizes.keys(), (name) => [name, files[name]]));
}
