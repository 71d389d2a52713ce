import { checkBoolean, checkString } from '../../base/arguments.ts';
import { HelioError, invalid, quote } from '../../base/errors.ts';
import { type FileBytes, viewBytes } from './bytes.ts';
import { hasDisk, readNamedFile, urlOfPath } from './disk.ts';
import { type Download, download } from './download.ts';
import { type ByteCounter, Progress, type ProgressOptions } from './progress.ts';
import { ReadFailure } from './read-failure.ts';
import { type SiblingOptions, Siblings } from './siblings.ts';
import { decodeDataUri, decodePercents, schemeOf } from './uri.ts';

/** A file's bytes, its URL, or in Node its path. */
export type FileInput = FileBytes | URL | string;

export interface SourceOptions extends SiblingOptions, ProgressOptions {
  /** The file's name, for messages and for the asset. Default: the one in its URL or path, else `'model'`. */
  name?: string;
  /** What the file's URIs are relative to: a URL, so a folder's ends in `/`, or in Node a folder's path. */
  baseUrl?: URL | string;
}

/** A file, read, and the way to the files that it refers to. */
export interface Source {
  /** The file's name without its extension. */
  readonly stem: string;
  /** The file's name, safe to print. */
  readonly label: string;
  readonly bytes: Uint8Array;
  readonly siblings: Siblings;
}

const URL_SCHEMES = ['http', 'https', 'file', 'data', 'blob'];

/** `options.signal` and `options.onProgress` act through `progress`, within its `watch`. */
export async function openSource(
  input: FileInput,
  options: SourceOptions,
  progress = new Progress({}),
): Promise<Source> {
  checkOptions(options);
  const givenBase = options.baseUrl === undefined ? null : toUrl('baseUrl', options.baseUrl, '/');
  let bytes = await viewBytes(input);
  let base = givenBase;
  let name = options.name ?? (input as Partial<File> | null)?.name;
  if (bytes) {
    await progress.read(
      async () => bytes as Uint8Array,
      ({ length }) => length,
    );
  } else {
    if (!isAddress(input) || input === '') throw invalid('the file', 'bytes, a Blob, a URL or a path', input);
    const url = toUrl('the file', input, '');
    const hasFolder = url.protocol !== 'data:' && url.protocol !== 'blob:';
    if (hasFolder) name ??= decodePercents(url.pathname.slice(url.pathname.lastIndexOf('/') + 1));
    const file = await progress.read(
      (count) => readAddress(url, String(input), progress.signal, count),
      (read) => read.bytes.length,
    );
    bytes = file.bytes;
    if (hasFolder) base ??= file.url;
  }
  progress.signal.throwIfAborted();
  name ||= 'model';
  return {
    stem: name.replace(/(?<=.)\.[a-z\d]+$/i, ''),
    label: quote(name).slice(1, -1),
    bytes,
    siblings: new Siblings(base, options, progress),
  };
}

function checkOptions({ name = '', resolve, allowOutsideFolder = false, allowNetwork = false }: SourceOptions): void {
  checkString('name', name);
  checkBoolean('allowOutsideFolder', allowOutsideFolder);
  checkBoolean('allowNetwork', allowNetwork);
  if (resolve !== undefined && typeof resolve !== 'function') throw invalid('resolve', 'a function', resolve);
}

const isAddress = (value: unknown): value is URL | string =>
  typeof value === 'string' || typeof (value as URL | null)?.href === 'string';

export function toUrl(name: string, address: URL | string, pathSuffix: string): URL {
  if (!isAddress(address)) throw invalid(name, 'a URL or a path', address);
  if (typeof address === 'string' && hasDisk() && !URL_SCHEMES.includes(schemeOf(address) ?? '')) {
    return urlOfPath((address || '.') + pathSuffix);
  }
  try {
    return new URL(address, globalThis.document?.baseURI ?? globalThis.location?.href);
  } catch {
    throw invalid(name, 'a valid URL', String(address));
  }
}

async function readAddress(url: URL, written: string, signal: AbortSignal, count: ByteCounter): Promise<Download> {
  try {
    if (url.protocol === 'data:') return { bytes: decodeDataUri(url.href), url };
    if (url.protocol === 'file:' && hasDisk()) return { bytes: await readNamedFile(url, signal), url };
    return await download(url, true, signal, count);
  } catch (error) {
    if (!(error instanceof ReadFailure)) throw error;
    throw new HelioError(error.code, `${quote(written)} ${error.message}`, { cause: error.cause });
  }
}
