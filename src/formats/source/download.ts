import { quote } from '../../base/errors.ts';
import { ReadFailure } from './read-failure.ts';

export interface Download {
  readonly bytes: Uint8Array;
  /** Where the bytes came from, after any redirect. */
  readonly url: URL;
}

export async function download(url: URL, followRedirects: boolean): Promise<Download> {
  try {
    const response = await fetch(url, { redirect: followRedirects ? 'follow' : 'manual' });
    if (response.ok) return { bytes: new Uint8Array(await response.arrayBuffer()), url: new URL(response.url || url) };
    await response.body?.cancel();
    throw new ReadFailure(
      !followRedirects && response.headers.has('location')
        ? 'redirects to another address; if you trust the server, set allowNetwork'
        : `could not be fetched (HTTP ${response.status})`,
    );
  } catch (error) {
    if (error instanceof ReadFailure) throw error;
    const { message } = ((error as Error).cause ?? error) as Error;
    throw new ReadFailure(`could not be fetched: ${quote(String(message))}`, 'INVALID_FILE', error);
  }
}
