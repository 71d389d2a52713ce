import { signal } from '@preact/signals';
import type { Scene } from 'helio-scene';
import { createStreamer } from 'helio-scene/tiles';
import { folderOf, nameOf } from './folder.ts';
import type { FileDocument } from './open-file.ts';
import type { Reading } from './reading.ts';

/** A tileset may have a fault in each of a million tiles. */
const MOST_WARNINGS = 50;

/** The tiles stream around the view's camera, under a root that stays when the tileset changes. */
export async function openTileset(scene: Scene, { folder, path, task }: Reading): Promise<Omit<FileDocument, 'name'>> {
  const warnings = signal<readonly string[]>([]);
  /** By the tile that failed, or else by what they say without the place, as tiles share their faults. */
  const known = new Map<string, string>();
  function warn(key: string, warning: string): void {
    if (known.has(key) || known.size >= MOST_WARNINGS) return;
    warnings.value = [...known.set(key, warning).values()];
  }
  const streamer = createStreamer(scene, { onError: (error, { cell }) => warn(cell, error.detail) });
  const parent = scene.createNode({ name: nameOf(folderOf(path).slice(0, -1)) || 'Tileset' });
  const supply = async (each: string) => {
    const file = await folder.open(each);
    return file && new Response(file.stream).arrayBuffer();
  };
  const addLayer = (cancel?: AbortSignal) =>
    streamer.addTileset(folder.urlOf?.(path) ?? path, {
      name: 'Tiles',
      parent,
      signal: cancel,
      upright: true,
      resolve: folder.urlOf ? undefined : supply,
      onLoad(cell, said) {
        if (known.delete(scene.getName(cell))) warnings.value = [...known.values()];
        for (const warning of said) warn(warning.replace(/^.*: /, ''), warning);
      },
    });

  let layer = await addLayer(task.signal);
  const view = scene.createView();
  return {
    scene,
    view,
    warnings,
    start: { bounds: layer.bounds },
    step: () => void streamer.update(view),
    async update(next) {
      if (next.kind === 'scene') next.scene.dispose();
      if (next.kind !== 'tileset') throw new Error('It is no longer a tileset. Open it anew.');
      const old = layer;
      layer = await addLayer();
      if (scene.has(old.node)) scene.destroyNode(old.node);
      known.clear();
      warnings.value = [];
      return null;
    },
  };
}
