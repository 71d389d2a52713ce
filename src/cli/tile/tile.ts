import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { HelioError, quote } from '../../base/errors.ts';
import { reasonOf, writeWhole } from '../../formats/write-whole.ts';
import { loadSimplifier } from '../../lod/simplifier.ts';
import { checkPeers } from '../installation.ts';
import { type OpenOptions, openFile } from '../open-file.ts';
import { peersToRead } from '../readers.ts';
import { printable, printWarning } from '../terminal.ts';
import { gatherPieces, growTree } from './pieces.ts';
import { writeTiles } from './write-tiles.ts';

export interface TileOptions extends OpenOptions {
  /** About the most triangles, lines and points in one tile. */
  triangles: number;
}

/** `tileset.json` is written last, and a failure takes back all that was written. */
export async function runTile(file: string, folder: string, options: TileOptions): Promise<void> {
  if ((await readdir(folder).catch(() => [])).length > 0) {
    throw new HelioError('INVALID_ARGUMENT', `${quote(folder)} is not empty; give a new folder`);
  }
  checkPeers('tile', [...(await peersToRead(file)), '@gltf-transform/core', 'meshoptimizer']);
  const simplifier = await loadSimplifier('helio tile');
  const opened = await openFile(file, options);
  const { scene, totals } = opened;
  const limit = options.triangles;
  const pieces = gatherPieces(opened, limit);
  if (pieces.length === 0) throw new HelioError('INVALID_FILE', `${quote(file)} draws nothing, so it has no tiles`);
  const warnings = new Set<string>();
  if (scene.lights.count + scene.cameras.count + totals.animations > 0) {
    warnings.add('lights, cameras and animations are left out');
  }
  const branches = growTree(pieces, limit);

  const tiles = join(folder, 'tiles');
  const created = await mkdir(tiles, { recursive: true }).catch((cause) => {
    throw new HelioError('INVALID_ARGUMENT', `cannot make ${quote(folder)}: ${reasonOf(cause)}`, { cause });
  });
  const path = join(folder, 'tileset.json');
  try {
    const onTile = showProgress(branches.length);
    const onWarning = (warning: string) => void warnings.add(warning);
    const json = await writeTiles(branches[0], { scene, simplifier, folder, limit, onTile, onWarning });
    await writeWhole(path, new TextEncoder().encode(JSON.stringify(json)));
  } catch (error) {
    await rm(created ?? tiles, { recursive: true, force: true });
    throw error;
  }
  for (const warning of warnings) printWarning(warning);
  process.stdout.write(`${printable(path)}\n`);
}

/** One line that is rewritten on a terminal, and a line for each tenth elsewhere. */
function showProgress(total: number): () => void {
  const { stderr } = process;
  const tenthOf = (count: number): number => Math.floor((10 * count) / total);
  let done = 0;
  return () => {
    const line = `tile ${++done} of ${total} (${Math.floor((100 * done) / total)}%)`;
    if (stderr.isTTY) stderr.write(`\r${line}${done === total ? '\n' : ''}`);
    else if (tenthOf(done) > tenthOf(done - 1)) stderr.write(`${line}\n`);
  };
}
