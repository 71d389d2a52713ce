import type { Peer } from '../codecs/optional-peer.ts';
import { exportGlb } from '../formats/gltf/export/export-glb.ts';
import { saveScene } from '../formats/helio/save.ts';
import { writeWhole } from '../formats/write-whole.ts';
import { tagsOf } from '../scene/components/tags.ts';
import { checkPeers } from './installation.ts';
import { MAIN_CAMERA, type OpenedFile, type OpenOptions, openFile } from './open-file.ts';
import { peersToRead } from './readers.ts';
import { printWarning } from './terminal.ts';

interface Writer {
  readonly peers: readonly Peer[];
  write(opened: OpenedFile): Promise<Uint8Array>;
}

/** By the end of the output's name. Another exporter is one more entry. */
const WRITERS: Readonly<Record<string, Writer>> = {
  '.glb': { peers: ['@gltf-transform/core'], write: writeGlb },
  '.helio': { peers: [], write: (opened) => writeHelio(opened, 'binary') },
  '.helio.jsonl': { peers: [], write: (opened) => writeHelio(opened, 'text') },
};

export const WRITABLE = Object.keys(WRITERS);

export const writerFor = (path: string): Writer | undefined =>
  Object.entries(WRITERS).find(([extension]) => path.toLowerCase().endsWith(extension))?.[1];

/** `output` must have a writer. It may be the input itself. */
export async function runConvert(input: string, output: string, options: OpenOptions): Promise<void> {
  const { peers, write } = writerFor(output) as Writer;
  checkPeers('convert', [...(await peersToRead(input)), ...peers]);
  await writeWhole(output, await write(await openFile(input, options)));
}

function writeHelio({ scene, nodes, cameras }: OpenedFile, encoding: 'binary' | 'text'): Promise<Uint8Array> {
  if (cameras.some((index) => index < cameras[0])) tagsOf(scene).add(nodes[cameras[0]], MAIN_CAMERA);
  return saveScene(scene, { encoding });
}

function writeGlb({ scene, nodes, cameras, hasIds, metadata }: OpenedFile): Promise<Uint8Array> {
  const camera = cameras.length > 0 ? nodes[cameras[0]] : null;
  if (camera !== null) tagsOf(scene).remove(camera, MAIN_CAMERA);
  return exportGlb(scene, { camera, ids: hasIds, metadata, onWarning: printWarning });
}
