// A `.usdz` file: a zip archive whose first layer is its root.
import { unzipSync } from 'fflate';
import { normalizePath } from '../../source/uri.ts';
import { LayerFault } from './layer.ts';

/** USD stores files as they are. Some tools deflate them, which seldom saves even nine tenths. */
const MAX_RATIO = 200;
/** Each file has an entry of this many bytes in the archive's directory. */
const ENTRY_BYTES = 46;

export interface Package {
  readonly files: ReadonlyMap<string, Uint8Array>;
  readonly root: string;
}

export const isPackage = (bytes: Uint8Array): boolean => bytes[0] === 0x50 && bytes[1] === 0x4b;

export function readPackage(bytes: Uint8Array): Package {
  const names: string[] = [];
  let room = bytes.length * MAX_RATIO;
  let unzipped: Record<string, Uint8Array>;
  try {
    unzipped = unzipSync(bytes, {
      filter({ name, size, originalSize }) {
        room -= Math.max(size, originalSize);
        if (names.push(name) * ENTRY_BYTES > bytes.length) throw new Error('its directory is longer than it is');
        if (room < 0) throw new LayerFault(`unpacks to more than ${MAX_RATIO} times its size`, 'LIMIT_EXCEEDED');
        return true;
      },
    });
  } catch (error) {
    throw error instanceof LayerFault ? error : new LayerFault(`is a damaged package: ${(error as Error).message}`);
  }
  const root = names.find((name) => /\.usd[ac]?$/i.test(name) && !name.startsWith('__MACOSX/'));
  if (root === undefined) throw new LayerFault('is a package with no USD layer in it');
  const files = new Map(Object.entries(unzipped).map(([name, file]) => [normalizePath(name), file]));
  return { files, root: normalizePath(root) };
}
