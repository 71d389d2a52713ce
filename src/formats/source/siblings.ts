import { quote } from '../../base/errors.ts';
import { type FileBytes, viewBytes } from './bytes.ts';
import { hasDisk, locateSibling, pathOfUrl, readSibling } from './disk.ts';
import { download } from './download.ts';
import type { ByteCounter, Progress } from './progress.ts';
import { notFound, onNetwork, outsideFolder, ReadFailure } from './read-failure.ts';
import { cleanUri, decodeDataUri, decodePercents, leavesFolder, normalizePath, schemeOf, spellingsOf } from './uri.ts';

/** Gives a file by its path, or null or undefined if there is no such file. */
export type FileResolver = (path: string) => FileBytes | null | undefined | PromiseLike<FileBytes | null | undefined>;

export interface SiblingOptions {
  /**
   * Supplies the files that the file refers to, in place of the disk or the network. `path` is decoded
   * and normalised, as in `textures/old wood.png`.
   */
  resolve?: FileResolver;
  /** In Node, lets the file's URIs lead out of its folder. Default: false. */
  allowOutsideFolder?: boolean;
  /** In Node, lets the file's URIs and their redirects lead to any HTTP server. Default: false. */
  allowNetwork?: boolean;
}

/** Enough to keep a connection busy, and far below any system's limit on open files. */
const PARALLEL_READS = 16;
/** Beyond what file systems and servers take. */
const MAX_URI_LENGTH = 32768;

/** Reads the files that a file refers to, each once, and keeps them within what the caller allows. */
export class Siblings {
  /** The size of all the files read so far. */
  byteCount = 0;
  readonly base: URL | null;
  private readonly resolve: SiblingOptions['resolve'];
  private readonly mayLeaveFolder: boolean;
  private readonly mayUseNetwork: boolean;
  private readonly reads = new Map<string, Promise<Uint8Array>>();
  private readonly lanes: Promise<unknown>[] = [];
  private readonly progress: Progress;

  constructor(base: URL | null, options: SiblingOptions, progress: Progress) {
    this.progress = progress;
    this.base = base;
    this.resolve = options.resolve;
    // A page is confined by its origin and its content security policy. A server has only these checks.
    this.mayLeaveFolder = options.allowOutsideFolder === true || !hasDisk();
    this.mayUseNetwork = options.allowNetwork === true || !hasDisk();
  }

  /** Rejects with a `ReadFailure`. URIs that lead to the same file get the same array. */
  async read(written: string): Promise<Uint8Array> {
    if (/^\s*data:/i.test(written)) return decodeDataUri(written);
    if (written.length > MAX_URI_LENGTH)
      throw new ReadFailure(`is over ${MAX_URI_LENGTH} characters long`, 'LIMIT_EXCEEDED');
    const uri = cleanUri(written);
    const scheme = schemeOf(uri);
    const remote = scheme === 'http' || scheme === 'https';
    if (scheme !== undefined && scheme !== 'file' && !remote && hasDisk()) {
      throw new ReadFailure('has a scheme that is not read; use a relative path or a data URI', 'UNSUPPORTED');
    }
    if (this.resolve) return this.fromResolver(this.resolve, uri, remote);
    if (scheme === undefined && !this.base) {
      throw new ReadFailure('cannot be found from bytes alone; load the file by its URL, or set baseUrl or resolve');
    }
    if (remote || !hasDisk() || (this.base && this.base.protocol !== 'file:')) return this.fromServer(uri);
    return this.fromDisk(uri, scheme === 'file');
  }

  private fromResolver(resolve: NonNullable<SiblingOptions['resolve']>, uri: string, remote: boolean) {
    const absolute = schemeOf(uri) !== undefined;
    const path = absolute ? uri : normalizePath(decodePercents(uri));
    if ((remote || path.startsWith('//')) && !this.mayUseNetwork) throw onNetwork();
    if (!remote && (schemeOf(path) || leavesFolder(path)) && !this.mayLeaveFolder) throw outsideFolder();
    return this.once(path, async () => {
      let bytes: Uint8Array | null;
      try {
        const supplied = await resolve(path);
        bytes = await viewBytes(supplied);
        if (supplied != null && !bytes) throw new Error('resolve must return bytes, a Blob or null');
      } catch (error) {
        const reason = quote(error instanceof Error ? error.message : String(error));
        throw new ReadFailure(`could not be resolved: ${reason}`, 'INVALID_FILE', error);
      }
      if (!bytes) throw notFound();
      return bytes;
    });
  }

  private fromServer(uri: string): Promise<Uint8Array> {
    const url = parseUrl(uri, this.base);
    if (hasDisk()) this.checkAddress(url);
    return this.once(
      url.href,
      async (count) => (await download(url, this.mayUseNetwork, this.progress.signal, count)).bytes,
    );
  }

  private checkAddress(url: URL): void {
    if (!/^https?:$/.test(url.protocol)) throw new ReadFailure('is a local path, in a file that is not on this disk');
    if (this.mayUseNetwork) return;
    if (url.origin !== this.base?.origin) throw onNetwork();
    if (this.mayLeaveFolder) return;
    // Some servers decode %2F before they resolve "..", so the rest of the path is checked decoded too.
    const folder = new URL('.', this.base).pathname;
    const rest = normalizePath(decodePercents(url.pathname.slice(folder.length)));
    if (!url.pathname.startsWith(folder) || leavesFolder(rest)) throw outsideFolder();
  }

  private async fromDisk(uri: string, isFileUrl: boolean): Promise<Uint8Array> {
    const spellings = isFileUrl ? [normalizePath(pathOfUrl(uri))] : spellingsOf(uri);
    // Windows opens //host/share over the network.
    if (spellings.some((path) => path.startsWith('//')) && !this.mayUseNetwork) throw onNetwork();
    if (!this.base && !this.mayLeaveFolder) throw outsideFolder();
    const folder = new URL('.', this.base ?? parseUrl(uri, null));
    const path = await locateSibling(folder, spellings, !this.mayLeaveFolder);
    return this.once(path, () => readSibling(path, this.progress.signal));
  }

  private once(key: string, read: (count: ByteCounter) => Promise<Uint8Array>): Promise<Uint8Array> {
    const known = this.reads.get(key);
    if (known) return known;
    const lane = this.reads.size % PARALLEL_READS;
    const result = Promise.resolve(this.lanes[lane]).then(async () => {
      if (this.progress.signal.aborted) throw new ReadFailure('was not read, as the load had ended');
      const bytes = await this.progress.read(read, ({ length }) => length);
      this.byteCount += bytes.length;
      return bytes;
    });
    this.lanes[lane] = Promise.allSettled([result]);
    this.reads.set(key, result);
    return result;
  }
}

function parseUrl(uri: string, base: URL | null): URL {
  try {
    return new URL(uri, base ?? undefined);
  } catch (error) {
    throw new ReadFailure('is not a valid URL from where the file is', 'INVALID_FILE', error);
  }
}
