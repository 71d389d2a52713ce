import { notFound, ReadFailure } from '../../source/read-failure.ts';
import type { Siblings } from '../../source/siblings.ts';
import { cleanUri, normalizePath, schemeOf } from '../../source/uri.ts';
import { isZip } from '../../zip.ts';
import type { Budget } from '../budget.ts';
import { blame } from '../layer/layer.ts';
import { type Package, readPackage } from '../layer/package.ts';
import { folderOf } from '../layer/paths.ts';

/** Where a file is: relative to the root layer's folder or at a URL, or else inside the package at `outer`. */
export interface Place {
  readonly outer: Place | null;
  readonly path: string;
}

export interface StageFile {
  readonly place: Place;
  readonly bytes: Uint8Array;
}

/** Of packages within packages. */
const MAX_PACKAGE_DEPTH = 8;

/** As USD writes it: `car.usdz[textures/paint.png]`. */
export const nameOf = ({ outer, path }: Place): string => (outer ? `${nameOf(outer)}[${path}]` : path);

/** Finds the files that a stage's asset paths name. */
export class Files {
  private readonly packages = new Map<string, Package>();
  private readonly root: StageFile;
  private readonly siblings: Siblings;
  private readonly budget: Budget;

  constructor(root: StageFile, siblings: Siblings, budget: Budget) {
    this.budget = budget;
    this.root = root;
    this.siblings = siblings;
  }

  /** Rejects with a `ReadFailure`. A path that starts with no dot may also be relative to the root. */
  async find(asset: string, anchor: Place): Promise<StageFile> {
    if (asset.startsWith('`')) throw new ReadFailure('is a variable expression, which is not read', 'UNSUPPORTED');
    const [path, ...inner] = splitPackaged(asset);
    const place = join(anchor, path);
    const searched = { outer: anchor.outer, path: normalizePath(path) };
    let file = await this.read(place).catch((error: unknown) => {
      if (/^[./\\]/.test(path) || schemeOf(path) || searched.path === place.path) throw error;
      return this.read(searched).catch(() => Promise.reject(error));
    });
    for (const name of inner) file = this.unpack(file, normalizePath(name));
    return file;
  }

  /** The file itself, or if it is a package, its root layer. */
  layerIn(file: StageFile): StageFile {
    return isZip(file.bytes) ? this.unpack(file, this.packageOf(file).root) : file;
  }

  private async read(place: Place): Promise<StageFile> {
    const { outer, path } = place;
    if (outer) return { place, bytes: fileIn(this.packages.get(nameOf(outer)) as Package, path) };
    if (path === this.root.place.path) return this.root;
    // An asset path is no URI: `%`, `#` and `?` are part of a name.
    return {
      place,
      bytes: await this.siblings.read(schemeOf(path) ? path : path.replace(/[%#?]/g, encodeURIComponent)),
    };
  }

  private unpack(file: StageFile, path: string): StageFile {
    return { place: { outer: file.place, path }, bytes: fileIn(this.packageOf(file), path) };
  }

  private packageOf({ place, bytes }: StageFile): Package {
    const name = nameOf(place);
    let depth = 0;
    for (let { outer } = place; outer; outer = outer.outer) depth++;
    if (depth >= MAX_PACKAGE_DEPTH) throw new ReadFailure(`is inside more than ${MAX_PACKAGE_DEPTH} packages`);
    const known = this.packages.get(name) ?? blame(name, () => readPackage(bytes, this.budget));
    this.packages.set(name, known);
    return known;
  }
}

/** `a.usdz[b.usdz[c.png]]` as its three paths. */
function splitPackaged(asset: string): string[] {
  let end = asset.length;
  while (asset[end - 1] === ']') end--;
  const paths = asset.slice(0, end).split(/(?<=\.usdz)\[/i);
  return end < asset.length && paths.length > 1 ? paths : [asset];
}

function fileIn({ files }: Package, path: string): Uint8Array {
  const bytes = files.get(path);
  if (!bytes) throw notFound();
  return bytes;
}

function join(anchor: Place, written: string): Place {
  const path = cleanUri(written);
  if (schemeOf(path)) return { outer: null, path };
  if (schemeOf(anchor.path) && URL.canParse(path, anchor.path))
    return { outer: null, path: new URL(path, anchor.path).href };
  if (/^(\/|[a-z]:)/i.test(path)) return { outer: null, path: normalizePath(path) };
  return { outer: anchor.outer, path: cleanUri(normalizePath(folderOf(anchor.path) + path)) };
}
