import { HelioError, quote } from '../../base/errors.ts';

/** Each of the many tiles of an implicit tileset has a copy. */
const LONGEST_NAME = 256;

/** A URI of a file. It inherits the file's query on the same server, which is how tilesets carry their keys. */
export function resolveUri(uri: string, base: string | null): string {
  if (!URL.canParse(uri, base ?? undefined)) {
    throw new HelioError('INVALID_FILE', `${quote(uri)} is not a valid URL from where the file is`);
  }
  const url = new URL(uri, base ?? undefined);
  const from = base === null ? null : new URL(base);
  if (from && url.search === '' && /^https?:$/.test(url.protocol) && url.origin === from.origin)
    url.search = from.search;
  return url.href;
}

/** A query may hold a key, which is no part of a name or a message. */
export const nameOf = (uri: string): string =>
  /^\s*data:/i.test(uri) ? 'embedded content' : uri.split('?', 1)[0].slice(-LONGEST_NAME);
