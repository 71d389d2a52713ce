import { type Signal, signal } from '@preact/signals';
import { type Asset, Scene } from 'helio-scene';
import { tagsOf } from 'helio-scene/components';
import { historyOf, type ReimportReport, reimport } from 'helio-scene/edit';
import type { SceneDocument } from '../document.ts';
import { nameOf } from './folder.ts';
import { type Imported, importFile } from './importers.ts';
import { meterLights } from './meter-lights.ts';
import type { Reading } from './reading.ts';

export interface FileDocument extends SceneDocument {
  /**
   * Takes a new version of the file into the scene, whole or not at all, and keeps the edits. A saved scene has no way
   * to. Unless `trusted`, it refuses a version that looks half written.
   */
  update?(imported: Imported, trusted: boolean): Promise<ReimportReport | null>;
}

/** A saved scene has no list of cameras, and `helio convert` marks the first with this tag. */
const MAIN_CAMERA = 'main-camera';

export async function openFile(reading: Reading): Promise<FileDocument> {
  const imported = await importFile(reading);
  const name = nameOf(reading.path);
  const scene = imported.kind === 'scene' ? imported.scene : new Scene();
  try {
    if (imported.kind === 'tileset') {
      return { name, ...(await (await import('./open-tileset.ts')).openTileset(scene, reading)) };
    }
    const warnings = signal(imported.warnings);
    const update = imported.kind === 'asset' ? place(scene, imported.asset, warnings) : undefined;
    return { name, scene, warnings, update, ...stage(scene) };
  } catch (error) {
    scene.dispose();
    throw error;
  }
}

function place(scene: Scene, asset: Asset, warnings: Signal<readonly string[]>): FileDocument['update'] {
  const root = scene.instantiate(asset);
  return async (next, trusted) => {
    if (next.kind === 'scene') next.scene.dispose();
    if (next.kind !== 'asset') throw new Error('It is now of another format. Open it anew.');
    if (!scene.has(root)) throw new Error('Its root node was deleted. Undo that, and reload it.');
    const known = new Set(warnings.peek());
    const fault = next.warnings.find((warning) => !known.has(warning));
    // Outside the history, where each version would keep all its vertices alive.
    const report = historyOf(scene).transaction(
      () => {
        const done = reimport(scene, root, next.asset);
        // An importer goes on without a layer that is half written, and the edits to its nodes would go with them.
        if (fault && done.removed.length > 0 && !trusted) throw new PartlyRead(fault);
        return done;
      },
      { undoable: false },
    );
    warnings.value = next.warnings;
    return report;
  };
}

/** A new version lacks nodes, and has a new fault that may be why. */
export class PartlyRead extends Error {}

/** The camera and the light, which are the view's and the renderer's, so that the scene stays the file's alone. */
function stage(scene: Scene): Pick<SceneDocument, 'view' | 'look' | 'start'> {
  const view = scene.createView();
  const bounds = scene.getWorldBounds(null) ?? { min: [-1, -1, -1], max: [1, 1, 1] };
  const { dimming, fill } = meterLights(scene, bounds);
  const look = { exposure: dimming, environmentIntensity: fill / dimming };
  const cameras = Array.from(scene.cameras.nodes());
  const camera = cameras.find((node) => tagsOf(scene).has(node, MAIN_CAMERA)) ?? cameras.at(0);
  return { view, look, start: { bounds, camera } };
}
