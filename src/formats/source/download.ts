import { quote } from '../../base/errors.ts';
import { MAX_FILE_BYTES } from '../../base/limits.ts';
import type { ByteCounter } from './progress.ts';
import { ReadFailure, tooLarge } from './read-failure.ts';

export interface Download {
  readonly bytes: Uint8Array;
  /** Where the bytes came from, after any redirect. */
  readonly url: URL;
}

export async function download(
  url: URL,
  followRedirects: boolean,
  signal: AbortSignal,
  count: ByteCounter,
): Promise<Download> {
  try {
    const response = await fetch(url, { signal, redirect: followRedirects ? 'follow' : 'manual' });
    if (response.ok) {
      const bytes = await readBody(response, count);
      if (isPage(response, bytes))
        throw new ReadFailure('came as an HTML page, which some servers send for a missing file');
      return { bytes, url: new URL(response.url || url) };
    }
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

/** The type alone would not do: a server may give it to any file whose ending it does not know. */
const isPage = ({ headers }: Response, bytes: Uint8Array): boolean =>
  /^text\/html/i.test(headers.get('content-type') ?? '') &&
  /^\s*<(!doctype html|html)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)));

async function readBody({ body, headers }: Response, count: ByteCounter): Promise<Uint8Array> {
  // With compression on the way, this is less than what arrives.
  const expected = Number(headers.get('content-length')) || 0;
  const reader = body?.getReader();
  const chunks: Uint8Array[] = [];
  let length = 0;
  count(0, expected);
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    chunks.push(chunk.value);
    length += chunk.value.length;
    if (length > MAX_FILE_BYTES) throw tooLarge();
    count(length, expected);
  }
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}
