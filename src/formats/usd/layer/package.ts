// A `.usdz` file: a zip archive whose first layer is its root.
import { ReadFailure } from '../../source/read-failure.ts';
import { normalizePath } from '../../source/uri.ts';
import { unzip } from '../../zip.ts';
import type { Budget } from '../budget.ts';
import { LayerFault } from './layer.ts';

export interface Package {
  readonly files: ReadonlyMap<string, Uint8Array>;
  readonly root: string;
}

export function readPackage(bytes: Uint8Array, budget: Budget): Package {
  let files: Map<string, Uint8Array>;
  try {
    files = unzip(bytes, (_, size) => {
      budget.spend('unpacked', size);
      return true;
    });
  } catch (error) {
    // A file that cannot be had is only warned of, but a damaged one is refused.
    throw error instanceof ReadFailure ? new LayerFault(error.message) : error;
  }
  const root = [...files.keys()].find((name) => /\.usd[ac]?$/i.test(name));
  if (root === undefined) throw new LayerFault('is a package with no USD layer in it');
  return {
    files: new Map(Array.from(files, ([name, file]) => [normalizePath(name), file])),
    root: normalizePath(root),
  };
}
