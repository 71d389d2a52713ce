import { ABSENT, type Session } from '../protocol.ts';
import type { Folder } from './folder.ts';

/** The folder that `helio view` serves. */
export function servedFolder({ url, paths, findRepeats }: Session): Folder {
  const urlOf = (path: string) => url + path.split('/').map(encodeURIComponent).join('/');
  return {
    paths,
    findRepeats,
    urlOf,
    async open(path, signal) {
      const response = await fetch(urlOf(path), { signal }).catch(() => {
        throw new Error('could not be fetched, as "helio view" has ended');
      });
      const { ok, status, headers, body } = response;
      if (status === 404) return null;
      if (!ok || !body) throw new Error(await response.text());
      return { size: Number(headers.get('content-length')), stamp: headers.get('etag') ?? ABSENT, stream: body };
    },
    async stamps(asked) {
      const response = await fetch(url, { method: 'POST', body: JSON.stringify(asked) });
      if (!response.ok) throw new Error('the folder is no longer served');
      return response.json();
    },
  };
}
