import { checkBoolean, checkInteger, checkObject } from '../../base/arguments.ts';
import { checkJsonObject, type JsonObject } from '../../base/json.ts';
import { ASSET_ROOT, Asset, type AssetComponents, metadataStore } from '../../scene/asset.ts';
import { checkRepeats, type RepeatOptions } from '../repeats/options.ts';
import { hasDisk } from '../source/disk.ts';
import { Progress, type ProgressOptions } from '../source/progress.ts';
import { type FileInput, openSource, toUrl } from '../source/source.ts';
import { PropertyReader } from './properties.ts';
import type { Job, Model } from './read/read.ts';
import { readInWorker } from './thread.ts';

/** For `loadIfc`. */
export interface LoadIfcOptions extends ProgressOptions, RepeatOptions {
  /** The file's name, for messages and for the asset. Default: the one in its URL or path, else `'model'`. */
  name?: string;
  /** Draws rooms and zones, as clear volumes. Default: false, which leaves their nodes with nothing to draw. */
  spaces?: boolean;
  /** Keeps attributes and property sets, to be read on demand. Default: true. */
  properties?: boolean;
  /** Moves and turns the model to its place on the map, as its `IfcMapConversion` says. Default: false. */
  mapConversion?: boolean;
  /** How finely curves are cut, in points for a circle. From 4 to 256; default: 12. */
  circleSegments?: number;
  /** Reads the file in a worker, where one can start. Default: true. */
  worker?: boolean;
  /** Where `helio-scene/ifc-worker.js` is served from. Default: beside this module, or where a bundler put it. */
  workerUrl?: URL | string;
  /** Where `web-ifc/web-ifc.wasm` is served from. Default: beside web-ifc, or where a bundler put it. */
  wasmUrl?: URL | string;
}

/** Reads an `.ifc` or `.ifczip` file of IFC 2x3, 4 or 4.3, in metres with Y up. It needs the package `web-ifc`. */
export async function loadIfc(file: FileInput, options: LoadIfcOptions = {}): Promise<Asset> {
  const { spaces = false, properties = true, mapConversion = false } = checkObject('options', options);
  const { circleSegments = 12, worker = true } = options;
  const urlOf = (name: 'workerUrl' | 'wasmUrl') =>
    options[name] === undefined ? undefined : toUrl(name, options[name], '');
  const settings = {
    spaces: checkBoolean('spaces', spaces),
    properties: checkBoolean('properties', properties),
    mapConversion: checkBoolean('mapConversion', mapConversion),
    circleSegments: checkInteger('circleSegments', circleSegments, 4, 256),
    repeatTolerance: checkRepeats(options),
    urls: { script: mappedLibrary(), wasm: urlOf('wasmUrl')?.href },
  };
  const workerUrl = urlOf('workerUrl');
  checkBoolean('worker', worker);

  const progress = new Progress(options);
  return progress.watch(async () => {
    const { bytes, label, stem } = await openSource(file, options, progress);
    const job = { bytes, label, ...settings };
    const step = (done: number, total: number): void => progress.follow(done, total);
    const model =
      (worker && (await readInWorker(job, workerUrl, progress.signal, step))) || (await readHere(job, progress));
    const content = { ...model.content, components: [await metadataOf(model, progress)] };
    progress.finish();
    return new Asset(stem, content, model.warnings);
  });
}

/** A page's import map does not reach its workers, so they are told where it leads. */
function mappedLibrary(): string | undefined {
  try {
    return hasDisk() ? undefined : import.meta.resolve('web-ifc');
  } catch {
    return undefined;
  }
}

async function readHere(job: Job, progress: Progress): Promise<Model> {
  const { readIfc } = await import('./read/read.ts');
  return readIfc(job, (done, total) => {
    progress.follow(done, total);
    return progress.pause();
  });
}

async function metadataOf(
  { entities, types, metadata, descriptions }: Model,
  progress: Progress,
): Promise<AssetComponents> {
  const reader = descriptions && new PropertyReader(descriptions);
  const ofModel = checkJsonObject('metadata', metadata);
  const values = new Map<number, JsonObject>([[ASSET_ROOT, ofModel]]);
  for (const [i, type] of types.entries()) {
    if (i % 1024 === 0) await progress.pause();
    // The project has them too, as a converted file has no root above it.
    const fields = type === 'IfcProject' ? { type, ...ofModel } : { type };
    values.set(i, reader ? reader.metadataOf(entities[i], fields) : Object.freeze(fields));
  }
  return { store: metadataStore, values };
}
