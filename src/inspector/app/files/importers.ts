// Each importer is fetched when a file first needs it.
import type { Asset, Scene } from 'helio-scene';
import type { LoadProgress } from 'helio-scene/gltf';
import { IFC_WASM_URL } from '../protocol.ts';
import { nameOf } from './folder.ts';
import type { Reading } from './reading.ts';

export type Imported =
  | { kind: 'asset'; asset: Asset; warnings: readonly string[] }
  | { kind: 'scene'; scene: Scene; warnings: readonly string[] }
  | { kind: 'tileset' };

type Format = 'gltf' | 'usd' | 'ifc' | 'helio' | 'tileset';

const BY_START: readonly [Format, RegExp][] = [
  ['gltf', /^glTF/],
  ['usd', /^(\s*#usda|PXR-USDC)/],
  ['ifc', /^\s*ISO-10303-21/],
  ['helio', /^(.HELIO|\s*\{\s*"format"\s*:\s*"helio-scene")/],
];
const BY_NAME: readonly [Format, RegExp][] = [
  ['gltf', /\.(gltf|glb|json)$/i],
  ['usd', /\.usd[acz]?$/i],
  ['ifc', /\.ifc(zip)?$/i],
  ['helio', /\.helio(\.jsonl)?$/i],
];

export const FORMATS_IN_WORDS = 'glTF, USD, IFC, 3D Tiles and .helio files';

export async function importFile(reading: Reading): Promise<Imported> {
  const bytes = await reading.readMain();
  const name = nameOf(reading.path);
  const { signal, report } = reading.task;
  const onProgress = ({ stage, loaded, total }: LoadProgress) =>
    stage === 'decode' && report('Decoding', loaded / total);
  const options = { name, signal, onProgress, findRepeats: reading.folder.findRepeats };
  const { resolve } = reading;
  const imported = (asset: Asset): Imported => {
    const { warnings } = asset;
    return { kind: 'asset', asset, warnings: warnings.length > 0 ? [...warnings, ...reading.advice] : [] };
  };
  report('Decoding');
  switch (formatOf(name, bytes)) {
    case 'gltf':
      return imported(await (await import('helio-scene/gltf')).loadGltf(bytes, { ...options, resolve }));
    case 'usd':
      return imported(await (await import('helio-scene/usd')).loadUsd(bytes, { ...options, resolve }));
    case 'ifc':
      return imported(await (await import('helio-scene/ifc')).loadIfc(bytes, { ...options, wasmUrl: IFC_WASM_URL }));
    case 'helio': {
      const warnings: string[] = [];
      const { loadScene } = await import('helio-scene/file');
      const scene = await loadScene(bytes, {
        ...options,
        onWarning: (warning) => warnings.push(warning),
        resolveResource: ({ kind, uri }) =>
          void warnings.push(`${name}: the ${kind} "${uri}" is not embedded in the file`),
      });
      return { kind: 'scene', scene, warnings };
    }
    case 'tileset':
      return { kind: 'tileset' };
  }
}

/** By the content where that tells, as files are often misnamed. */
function formatOf(name: string, bytes: Uint8Array): Format {
  const start = new TextDecoder().decode(bytes.subarray(0, 64));
  const [format] = BY_START.find(([, mark]) => mark.test(start)) ?? BY_NAME.find(([, end]) => end.test(name)) ?? [];
  if (!format) throw new Error(`Its format is unknown. The inspector opens ${FORMATS_IN_WORDS}.`);
  return format === 'gltf' && /\.json$/i.test(name) && isTileset(bytes) ? 'tileset' : format;
}

function isTileset(bytes: Uint8Array): boolean {
  try {
    return 'root' in JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return false;
  }
}
