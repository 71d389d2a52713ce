import { once } from 'node:events';
import { constants, open } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { SESSION_URL } from '../../inspector/app/protocol.ts';
import { PAGE_MODULE, readModule } from './modules.ts';
import { Refusal } from './refusal.ts';
import { type ServedFolder, stampOf } from './served-folder.ts';

export interface Site {
  /** The package's `dist`. */
  readonly built: string;
  /** Null for the gallery. */
  readonly folder: ServedFolder | null;
  readonly findRepeats?: boolean;
}

export interface ViewServer {
  readonly url: string;
  close(): Promise<void>;
}

const LOOPBACK = '127.0.0.1';
/** Any port, as a tunnel changes it. Another name that leads here belongs to a site that has pointed its DNS at us. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
/** Room for the paths of 100,000 files. */
const MOST_BODY_BYTES = 16 * 2 ** 20;

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark light">
<title>helio view</title>
<link rel="icon" href="data:,">
<script type="module" src="/app/${PAGE_MODULE}"></script>
<body><noscript>The inspector needs JavaScript.</noscript></body>
</html>
`;

/** For the page, and for its modules, which bring their own policy to a worker. */
const PAGE_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "connect-src 'self'",
  "img-src 'self' blob: data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** With these, an HTML, SVG or script file of the folder is only bytes, and no other site can embed or read any answer. */
const INERT = {
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** Listens on loopback. It writes to no file. */
export async function startServer(site: Site, port: number): Promise<ViewServer> {
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(INERT)) response.setHeader(name, value);
    answer(site, request, response).catch((error) => {
      if (response.headersSent) return void response.destroy();
      const { status, message } = error instanceof Refusal ? error : new Refusal(500, 'could not be served');
      response.statusCode = status;
      send(response, 'text/plain; charset=utf-8', message);
    });
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function answer(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { built, folder, findRepeats } = site;
  const [url] = (request.url ?? '').split('?', 1);
  refuseForeign(request, url);
  if (request.method === 'POST' && url === folder?.url) {
    const stamps: string[] = [];
    for (const path of await readPaths(request)) stamps.push(await folder.stamp(path));
    return send(response, 'application/json', JSON.stringify(stamps));
  }
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    response.setHeader('allow', 'GET, HEAD');
    throw new Refusal(405, 'can only be read');
  }
  if (url === SESSION_URL) {
    return send(response, 'application/json', JSON.stringify(folder && { ...(await folder.describe()), findRepeats }));
  }
  if (folder && url.startsWith(folder.url)) {
    return sendFile(request, response, await folder.locate(decodePath(url.slice(folder.url.length))));
  }
  const code = url === '/' ? { type: 'text/html; charset=utf-8', body: PAGE } : await readModule(built, url);
  if (!code) throw new Refusal(404, 'is not served');
  response.setHeader('content-security-policy', PAGE_POLICY);
  send(response, code.type, code.body);
}

function refuseForeign({ headers, headersDistinct }: IncomingMessage, url: string): void {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  if (!OWN_HOST.test(host) || headersDistinct.host?.length !== 1) throw new Refusal(403, 'is not served to this host');
  // Scripts and images of other sites come with no Origin. A link to the page itself does no harm.
  const isLink = url === '/' && headers['sec-fetch-dest'] === 'document';
  const isOwn = site === 'none' || site === 'same-origin' || isLink;
  if (!isOwn || (origin !== undefined && origin !== `http://${host}`)) {
    throw new Refusal(403, 'is not served to other origins');
  }
}

function decodePath(encoded: string): string {
  try {
    return decodeURIComponent(encoded);
  } catch {
    throw new Refusal(400, 'is not a path');
  }
}

async function readPaths(request: IncomingMessage): Promise<string[]> {
  if (!(Number(request.headers['content-length']) <= MOST_BODY_BYTES)) throw new Refusal(413, 'is too long');
  const text = Buffer.concat(await request.toArray()).toString();
  try {
    const paths: unknown = JSON.parse(text);
    if (Array.isArray(paths) && paths.every((path) => typeof path === 'string')) return paths;
  } catch {}
  throw new Refusal(400, 'is not a list of paths');
}

function send(response: ServerResponse, type: string, body: string | Buffer): void {
  response.setHeader('content-type', type).setHeader('content-length', Buffer.byteLength(body)).end(body);
}

async function sendFile(request: IncomingMessage, response: ServerResponse, path: string): Promise<void> {
  // Opening a pipe would otherwise wait for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch(({ code }) => {
    throw code === 'ENOENT' ? new Refusal(404, 'was not found') : new Refusal(403, `could not be read (${code})`);
  });
  try {
    const status = await file.stat({ bigint: true });
    if (!status.isFile()) throw new Refusal(404, 'is not a regular file');
    const size = Number(status.size);
    response.writeHead(200, {
      'content-type': 'application/octet-stream',
      'content-disposition': 'attachment',
      'content-length': size,
      etag: stampOf(status),
    });
    if (request.method === 'HEAD' || size === 0) return void response.end();
    const stream = file.createReadStream({ end: size - 1, autoClose: false, highWaterMark: 2 ** 20 });
    await pipeline(stream, response, { end: false });
    // The page would wait for the rest of a file that was cut short while it was read.
    if (stream.bytesRead < size) response.destroy();
    else response.end();
  } finally {
    await file.close();
  }
}
