// web-ifc: finding it, starting it, and what it knows of the schemas.
import type * as WebIfc from 'web-ifc';
import { HelioError, quote } from '../../../base/errors.ts';
import { peerRefusal } from '../../../codecs/optional-peer.ts';
import { hasDisk } from '../../source/disk.ts';

export type Library = typeof WebIfc;

/** Where a page has web-ifc, if a bundler has not seen to that. */
export interface LibraryUrls {
  readonly script?: string;
  readonly wasm?: string;
}

export async function importLibrary({ script }: LibraryUrls): Promise<Library> {
  try {
    const module = await (script ? import(/* @vite-ignore */ /* webpackIgnore: true */ script) : import('web-ifc'));
    return module.IfcAPI ? module : module.default;
  } catch (cause) {
    throw peerRefusal('web-ifc', '', cause);
  }
}

/** A new instance, with a memory of its own. It tells `hear` what it would have printed. */
export async function startLibrary(
  library: Library,
  { script, wasm }: LibraryUrls,
  hear: (line: string) => void,
): Promise<WebIfc.IfcAPI> {
  // Bundlers find the file by exactly this expression.
  const bundled = () => new URL('web-ifc/web-ifc.wasm', import.meta.url);
  const url = wasm ?? (hasDisk() ? undefined : (script ? new URL('web-ifc.wasm', script) : bundled()).href);
  const api = new library.IfcAPI();
  // It binds these two as it starts, and has no setting for them. Left alone, it would print into a command's JSON.
  const { log, error } = console;
  Object.assign(console, { log: hear, error: hear });
  const started = api.Init(url === undefined ? undefined : () => url, true);
  Object.assign(console, { log, error });
  await started.catch((cause) => {
    const remedy = url === undefined ? '' : `; serve web-ifc.wasm at ${quote(url)}, or set wasmUrl to where it is`;
    throw new HelioError(
      'UNSUPPORTED',
      `needs web-ifc, whose WebAssembly did not start (${quote(String(cause))})${remedy}`,
    );
  });
  return api;
}

/** One version of IFC. Classes are named in capitals, as files name them. */
export class Schema {
  private readonly library: Library;
  private readonly api: WebIfc.IfcAPI;
  private readonly number: number;

  constructor(library: Library, api: WebIfc.IfcAPI, name: string) {
    this.library = library;
    this.api = api;
    this.number = library.SchemaNames.findIndex((names) => names?.includes(name));
    if (this.number < 0) throw unknownSchema(name);
  }

  has(name: string): boolean {
    return this.api.GetTypeCodeFromName(name) in this.library.FromRawLineData[this.number];
  }

  /** Tells whether a class is one of `ancestors` or descends from one. */
  kindOf(...ancestors: string[]): (name: string) => boolean {
    const codes = new Set(
      ancestors
        .map((name) => this.api.GetTypeCodeFromName(name))
        .flatMap((code) => [code, ...(this.library.InheritanceDef[this.number][code] ?? [])]),
    );
    return (name) => codes.has(this.api.GetTypeCodeFromName(name));
  }

  /** `IfcWall` for `IFCWALL`. */
  spelling(name: string): string {
    return this.api.GetNameFromTypeCode(this.api.GetTypeCodeFromName(name));
  }

  /** In the order of an entity's values. */
  attributes(name: string): string[] {
    try {
      const blank = this.library.FromRawLineData[this.number][this.api.GetTypeCodeFromName(name)]([]);
      return Object.keys(blank).filter((key) => key !== 'type' && key !== 'expressID');
    } catch {
      return [];
    }
  }
}

export function unknownSchema(name: string): HelioError {
  if (name === '') return new HelioError('INVALID_FILE', 'names no schema in its header');
  const kind = name.startsWith('IFC') ? 'has' : 'is a STEP file that is not IFC: it has';
  return new HelioError('UNSUPPORTED', `${kind} the schema ${quote(name)}; IFC2X3, IFC4 and IFC4X3 are read`);
}
