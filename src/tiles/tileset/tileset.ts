// A tileset's JSON as sources of tiles. Each tile is read when its parent is first refined.

import { type Affine, affineFromMatrix, IDENTITY, largestScale, multiplyAffines } from '../../base/affine.ts';
import { checkFunction } from '../../base/arguments.ts';
import { HelioError, quote } from '../../base/errors.ts';
import { fitFloats, type JsonObject } from '../../formats/gltf/json.ts';
import { Report } from '../../formats/report.ts';
import { Progress } from '../../formats/source/progress.ts';
import { ReadFailure } from '../../formats/source/read-failure.ts';
import { Siblings } from '../../formats/source/siblings.ts';
import { openSource, type Source } from '../../formats/source/source.ts';
import type { Model } from '../content/content.ts';
import { type Access, type Decoded, PARSED_PER_TEXT, readAccess, SUPPLIED } from '../content/decode.ts';
import { parseObject } from '../content/file-parts.ts';
import { nameOf, resolveUri } from '../content/uris.ts';
import { backedOff, type Settings, type TilesetOptions } from '../options.ts';
import type { Loaded, TileSource } from '../schedule/tile.ts';
import { Volume } from '../volume.ts';
import type { Workers } from '../workers.ts';
import { TilesetCopies } from './copies.ts';
import { regionVolume, Z_UP_FROM_Y_UP } from './earth.ts';
import { readImplicit } from './implicit.ts';
import type { Subtree, SubtreeShape } from './subtree.ts';

/** What a tile takes over from its parent. */
interface Heritage {
  readonly transform: Affine;
  readonly replaced: boolean;
}

interface Site {
  readonly workers: Workers;
  readonly access: Access;
  /** The first tileset's URL, whose folder confines all reads. */
  readonly base: string | null;
  readonly copies: TilesetCopies;
}

/** How an external tileset was reached. */
interface Link {
  readonly referrer: TilesetFile;
  /** The way from the first file's root, through tiles and their contents. */
  readonly place: string;
  readonly copyDepth: number;
}

/** By `asset.gltfUpAxis`, which tilesets from before 1.0 have. */
const UP_AXES = { X: [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0], Y: Z_UP_FROM_Y_UP, Z: IDENTITY };
export const NOT_A_TILESET = 'is missing, so this JSON is not a tileset';
const READ_EXTENSIONS = ['3DTILES_content_gltf'];
/** They load together, each with a budget of its own. */
const MAX_CONTENTS = 64;
/** For the first file, whose failure the caller is told of. */
const MOST_ATTEMPTS = 4;

export async function openTileset(
  address: string | URL,
  options: TilesetOptions,
  settings: Settings,
  workers: Workers,
  life: AbortSignal,
): Promise<{ name: string; root: TileSource }> {
  const { resolve } = options;
  const access = {
    ...readAccess(options),
    resolve: resolve === undefined ? resolve : checkFunction('resolve', resolve),
  };
  const progress = new Progress({ signal: options.signal });
  const signal = AbortSignal.any([life, progress.signal]);
  return progress.watch(async () => {
    for (let failures = 0; ; failures++) {
      let source: Source;
      let json: JsonObject;
      try {
        source = await fetchWithin(address, access, backedOff(settings.timeoutMs, failures), signal);
        json = parseObject(source.bytes, new Report(source.label), '');
      } catch (error) {
        signal.throwIfAborted();
        const isRemote = /^https?:/i.test(String(address)) || globalThis.location !== undefined;
        const isFinal = !isRemote || resolve !== undefined || (error as HelioError).code === 'INVALID_ARGUMENT';
        if (isFinal || failures + 1 === MOST_ATTEMPTS) throw error;
        await new Promise((resolve) => setTimeout(resolve, backedOff(settings.retryDelayMs, failures)));
        continue;
      }
      const base = source.siblings.base?.href ?? null;
      const file = new TilesetFile(json, base, { workers, access, base, copies: new TilesetCopies() }, null);
      return { name: source.stem, root: file.readRoot({ transform: IDENTITY, replaced: true }) };
    }
  });
}

async function fetchWithin(address: string | URL, access: Access, time: number, signal: AbortSignal): Promise<Source> {
  const clock = new AbortController();
  const late = new HelioError('NOT_READY', `${quote(String(address))} did not arrive within ${time} ms`);
  const timer = setTimeout(() => clock.abort(late), time);
  const progress = new Progress({ signal: AbortSignal.any([signal, clock.signal]) });
  const open = () =>
    access.resolve ? openSupplied(String(address), access, progress) : openSource(address, {}, progress);
  return progress.watch(open).finally(() => clearTimeout(timer));
}

async function openSupplied(path: string, access: Access, progress: Progress): Promise<Source> {
  const uri = path.split('/').map(encodeURIComponent).join('/');
  const bytes = await new Siblings(null, access, progress).read(uri).catch((error) => {
    throw error instanceof ReadFailure ? new HelioError(error.code, `${quote(path)} ${error.message}`) : error;
  });
  return openSource(bytes, { name: path.split('/').at(-1), baseUrl: SUPPLIED + uri }, progress);
}

class TilesetFile {
  private readonly json: JsonObject;
  private readonly url: string | null;
  private readonly site: Site;
  private readonly link: Link | null;
  private readonly up: Affine;

  constructor(json: JsonObject, url: string | null, site: Site, link: Link | null) {
    if (!json.has('root')) throw json.error('root', NOT_A_TILESET);
    const asset = json.object('asset');
    const version = asset.string('version');
    if (!/^[01]\./.test(version)) throw asset.error('version', `version ${quote(version)} is not read`, 'UNSUPPORTED');
    const required = json.list('extensionsRequired');
    const unread = required.strings().find((name) => !READ_EXTENSIONS.includes(name));
    if (unread) throw required.error('', `the tileset requires ${quote(unread)}, which is not read`, 'UNSUPPORTED');
    this.json = json;
    this.url = url;
    this.site = site;
    this.link = link;
    this.up = asset.choice<Affine>('gltfUpAxis', UP_AXES, 'Y');
  }

  readRoot(heritage: Heritage): TileSource {
    return this.readTile(this.json.object('root'), heritage, 'root');
  }

  private readTile(json: JsonObject, above: Heritage, path: string): TileSource {
    const transform = json.has('transform') ? readTransform(json, above.transform) : above.transform;
    const refine = json.string('refine', above.replaced ? 'REPLACE' : 'ADD').toUpperCase();
    if (refine !== 'REPLACE' && refine !== 'ADD') throw json.mismatch('refine', 'REPLACE or ADD', refine);
    const replaced = refine === 'REPLACE';
    const heritage = { transform, replaced };
    const error = Math.max(json.number('geometricError'), 0) * largestScale(transform, 0);
    const entries = json.has('content') ? [json.object('content')] : json.list('contents').objects();
    if (entries.length > MAX_CONTENTS) throw json.error('contents', `may hold up to ${MAX_CONTENTS}`, 'LIMIT_EXCEEDED');
    const contents = entries.map((entry) => entry.string(entry.has('url') && !entry.has('uri') ? 'url' : 'uri'));
    const requestVolume = json.has('viewerRequestVolume')
      ? readVolume(json.object('viewerRequestVolume'), transform)
      : undefined;
    const loadContents = (uris: readonly string[], signal: AbortSignal) =>
      this.loadContents(uris, heritage, path, signal);
    if (json.has('implicitTiling')) {
      const loadSubtree = async (uri: string, shape: SubtreeShape, signal: AbortSignal) =>
        ((await this.fetch(uri, signal, shape)) as { subtree: Subtree }).subtree;
      return { ...readImplicit({ json, ...heritage, error, contents, loadContents, loadSubtree }), requestVolume };
    }
    const children = json.list('children');
    const readChildren = () => children.objects().map((child, i) => this.readTile(child, heritage, `${path}.${i}`));
    return {
      name: contents.length > 0 ? nameOf(contents[0]) : path,
      volume: readVolume(json.object('boundingVolume'), transform),
      error,
      replaced,
      requestVolume,
      load: contents.length > 0 ? (signal) => loadContents(contents, signal) : null,
      children: children.length > 0 ? readChildren : null,
    };
  }

  private async fetch(uri: string, signal: AbortSignal, subtree?: SubtreeShape): Promise<Decoded> {
    const { workers, access, base } = this.site;
    const file = resolveUri(uri, this.url);
    for (let above: TilesetFile | null = this; above; above = above.link?.referrer ?? null) {
      if (above.url === file) throw new HelioError('INVALID_FILE', `the tileset ${quote(uri)} refers to itself`);
    }
    return workers.run({ file, name: nameOf(uri), base, access, up: this.up, subtree }, signal);
  }

  private async loadContents(
    uris: readonly string[],
    heritage: Heritage,
    path: string,
    signal: AbortSignal,
  ): Promise<Loaded> {
    const loaded = { parts: [] as Model[], links: [] as TileSource[], bytes: 0, warnings: [] as string[] };
    const files = await Promise.all(uris.map((uri) => this.fetch(uri, signal)));
    files.forEach((file, i) => {
      if (file.kind === 'content') {
        for (const part of file.parts) {
          loaded.parts.push({ ...part, transform: multiplyAffines(heritage.transform, part.transform) });
        }
        loaded.bytes += file.bytes;
        loaded.warnings.push(...file.warnings);
      } else if (file.kind === 'tileset') {
        const json = parseObject(file.text, new Report(quote(uris[i]).slice(1, -1)), '');
        const url = resolveUri(uris[i], this.url);
        const place = `${this.link?.place ?? ''}/${path} ${i}`;
        const copyDepth = this.site.copies.admit(url, place, this.link?.copyDepth ?? 0, nameOf(uris[i]));
        loaded.links.push(
          new TilesetFile(json, url, this.site, { referrer: this, place, copyDepth }).readRoot(heritage),
        );
        loaded.bytes += file.text.length * PARSED_PER_TEXT;
      }
    });
    return loaded;
  }
}

function readTransform(tile: JsonObject, above: Affine): Affine {
  const matrix = tile.numbers('transform', 16);
  const whole = multiplyAffines(
    above,
    tile.blame('transform', () => affineFromMatrix('it', matrix)),
  );
  if (!fitFloats(whole)) throw tile.error('transform', 'with those above it, it does not fit 32-bit floats');
  return whole;
}

function readVolume(json: JsonObject, transform: Affine): Volume {
  if (json.has('box')) return Volume.fromBox(json.floats('box', 12), transform);
  // A region is on the Earth, whatever the tile's transform.
  if (json.has('region')) return regionVolume(json.floats('region', 6));
  if (json.has('sphere')) return Volume.fromSphere(json.floats('sphere', 4), transform);
  throw json.error('', 'must have a box, a region or a sphere');
}
