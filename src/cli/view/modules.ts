// The page's code: the package's own modules as they were built, and the optional peers that the user has installed.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findPackage, installer } from '../installation.ts';

export const PAGE_MODULE = 'view-page.js';

interface Peer {
  /** Its module for browsers, and then what that fetches. */
  readonly files: readonly string[];
  /** The peer that it is a dependency of. */
  readonly via?: string;
}

const PEERS = new Map<string, Peer>([
  ['web-ifc', { files: ['web-ifc-api.js', 'web-ifc.wasm'] }],
  ['@gltf-transform/core', { files: ['dist/index.js'] }],
  ['property-graph', { files: ['dist/index.mjs'], via: '@gltf-transform/core' }],
]);

const SCRIPT = 'text/javascript; charset=utf-8';
/** Stands for a peer that is not installed. It fails as in Node, so the library gives the line that installs it. */
function missingPeer(): string {
  const fields = { code: 'ERR_MODULE_NOT_FOUND', installer: installer() };
  return `throw Object.assign(new Error('not installed'), ${JSON.stringify(fields)});`;
}

const moduleUrlOf = (peer: string): string => `/peers/${peer}/${PEERS.get(peer)?.files[0]}`;

/** What is at `/app/…` or `/peers/…`, or null. `built` is the package's `dist`. */
export async function readModule(built: string, url: string): Promise<{ type: string; body: string | Buffer } | null> {
  const path = /^\/app\/\w[\w.-]*\.js$/.test(url) ? join(built, url.slice('/app/'.length)) : findPeerFile(built, url);
  const bytes = path && (await readFile(path).catch(() => null));
  if (!bytes)
    return [...PEERS.keys()].some((name) => url === moduleUrlOf(name)) ? { type: SCRIPT, body: missingPeer() } : null;
  if (url.endsWith('.wasm')) return { type: 'application/wasm', body: bytes };
  return { type: SCRIPT, body: withPeerUrls(bytes.toString()) };
}

/** An import map would do this for the page, but not for its workers. */
function withPeerUrls(code: string): string {
  const imports = /(\bimport\(\s*(?:\/\*.*?\*\/\s*)*|\bfrom ?)["'`]([@\w/-]+)["'`]/g;
  return code.replace(imports, (whole, lead, name) => (PEERS.has(name) ? `${lead}"${moduleUrlOf(name)}"` : whole));
}

function findPeerFile(built: string, url: string): string | null {
  for (const [name, { files, via }] of PEERS) {
    const file = files.find((each) => url === `/peers/${name}/${each}`);
    const from = file && (via ? findPackage(via, built) : built);
    const folder = from && findPackage(name, from);
    if (file && folder) return join(folder, file);
  }
  return null;
}
