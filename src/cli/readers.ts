// The formats that the commands read. Another importer is one more entry in READERS.
import { open, stat } from 'node:fs/promises';
import { HelioError, quote } from '../base/errors.ts';
import type { Peer } from '../codecs/optional-peer.ts';
import { type LoadGltfOptions, loadGltf } from '../formats/gltf/load.ts';
import { isSavedScene, type LoadSceneOptions, loadScene } from '../formats/helio/load.ts';
import { loadIfc } from '../formats/ifc/load.ts';
import { isStep } from '../formats/ifc/step/scan.ts';
import { loadUsd } from '../formats/usd/load.ts';
import type { Asset } from '../scene/asset.ts';
import type { Scene } from '../scene/scene.ts';
import { NOT_A_TILESET } from '../tiles/tileset/tileset.ts';
import { readTileset, type TilesetReadOptions } from './read-tileset.ts';
import { parseSelections } from './variants.ts';
import { oneOf } from './word-lists.ts';

/** What the command line says about reading a file. */
export type OpenOptions = Pick<LoadGltfOptions, 'allowOutsideFolder' | 'allowNetwork' | 'findRepeats' | 'onProgress'> &
  Pick<LoadSceneOptions, 'acceptEdits'> &
  Pick<TilesetReadOptions, 'size'> & { variant?: readonly string[] };

/** An importer gives an asset, and a saved scene a scene. */
export type Loaded = Asset | { scene: Scene; warnings: string[] };

interface Reader {
  readonly extensions: readonly string[];
  readonly peers?: readonly Peer[];
  /** Whether a file that starts with these bytes is of this format, whatever its name. */
  recognises?(start: Uint8Array): boolean;
  read(path: string, options: OpenOptions): Promise<Loaded>;
}

/** A command's other flags may have the names of an importer's options. */
const importOptions = ({ allowOutsideFolder, allowNetwork, findRepeats, onProgress }: OpenOptions) => ({
  allowOutsideFolder,
  allowNetwork,
  findRepeats,
  onProgress,
});

/** The first also takes what no other claims. */
const READERS: readonly Reader[] = [
  {
    extensions: ['.gltf', '.glb'],
    read: (path, options) => loadGltf(path, importOptions(options)),
  },
  {
    extensions: ['.usd', '.usda', '.usdc', '.usdz'],
    recognises: (start) => /^(\s*#usda|PXR-USDC)/.test(new TextDecoder().decode(start)),
    read: (path, options) =>
      loadUsd(path, { ...importOptions(options), variants: parseSelections(options.variant ?? []) }),
  },
  {
    extensions: ['.ifc', '.ifczip'],
    peers: ['web-ifc'],
    recognises: isStep,
    read: (path, options) => loadIfc(path, importOptions(options)),
  },
  {
    extensions: ['.helio', '.helio.jsonl'],
    recognises: isSavedScene,
    async read(path, { acceptEdits }) {
      const warnings: string[] = [];
      return { scene: await loadScene(path, { acceptEdits, onWarning: (each) => warnings.push(each) }), warnings };
    },
  },
  {
    extensions: ['.json'],
    read: (path, options) =>
      readTileset(path, options).catch((error) => {
        // Some tools name glTF files so too.
        if (error.message.endsWith(NOT_A_TILESET)) return READERS[0].read(path, options);
        throw error;
      }),
  },
];

export const READABLE = READERS.flatMap(({ extensions }) => extensions);

const START_BYTES = 64;
/** What `loadGltf` says of a file of another format. */
const NOT_GLTF = "neither glTF's JSON nor a GLB file";

export async function readFile(path: string, options: OpenOptions): Promise<Loaded> {
  const reader = await readerOf(path);
  if (reader) return reader.read(path, options);
  return READERS[0].read(path, options).catch((cause) => {
    if (!(cause instanceof HelioError && cause.detail.includes(NOT_GLTF))) throw cause;
    const detail = `${quote(path)} is of no format that is read; give a ${oneOf(READABLE)} file`;
    throw new HelioError('INVALID_FILE', detail, { cause });
  });
}

export async function peersToRead(path: string): Promise<readonly Peer[]> {
  return (await readerOf(path))?.peers ?? [];
}

async function readerOf(path: string): Promise<Reader | undefined> {
  const start = await startOf(path).catch(() => null);
  const name = (/^https?:/i.test(path) ? path.split(/[?#]/, 1)[0] : path).toLowerCase();
  return (
    READERS.find(({ recognises }) => start && recognises?.(start)) ??
    READERS.find(({ extensions }) => extensions.some((extension) => name.endsWith(extension)))
  );
}

/** Null for a pipe, which can be read only once. */
async function startOf(path: string): Promise<Uint8Array | null> {
  if (!(await stat(path)).isFile()) return null;
  const file = await open(path);
  const { buffer, bytesRead } = await file
    .read(new Uint8Array(START_BYTES), 0, START_BYTES, 0)
    .finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}
