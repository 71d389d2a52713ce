import { addScaled, length, subtract } from '../base/vectors.ts';
import { chunksOf } from '../scene/chunks/chunks.ts';
import { cloneNode } from '../scene/edit/clone-node.ts';
import { Scene } from '../scene/scene.ts';
import type { TilesetOptions } from '../tiles/options.ts';
import { createStreamer } from '../tiles/streamer.ts';

export interface TilesetReadOptions extends Pick<TilesetOptions, 'allowOutsideFolder' | 'allowNetwork'> {
  /** Of the picture that the whole tileset is to fill. With none, all its detail is wanted. */
  size?: { width: number; height: number };
}

const MEMORY_BUDGET = 2 ** 30;
/** A still picture can wait for more detail than the 16 pixels of a flight. */
const PIXEL_ERROR = 2;
const ALL_DETAIL = 1e-9;

/** A scene of the tiles that such a picture needs. One on the Earth stands upright at the origin. */
export async function readTileset(
  path: string,
  { size, allowOutsideFolder, allowNetwork }: TilesetReadOptions,
): Promise<{ scene: Scene; warnings: string[] }> {
  const scene = new Scene();
  /** By what they say, without the place: the tiles of a tileset share their faults. */
  const warnings = new Map<string, string>();
  const warn = (warning: string): void => {
    const kind = warning.replace(/^.*: | \(and \d+ more like it\)$/g, '');
    if (!warnings.has(kind)) warnings.set(kind, warning);
  };
  const failures = new Map<string, Error>();
  const streamer = createStreamer(scene, {
    memoryBudget: MEMORY_BUDGET,
    frameBudgetMs: 50,
    retryDelayMs: 100,
    onError: (error, { cell }) => failures.set(cell, error),
  });
  try {
    const { node, bounds } = await streamer.addTileset(path, {
      allowOutsideFolder,
      allowNetwork,
      upright: true,
      pixelError: size ? PIXEL_ERROR : ALL_DETAIL,
      offscreenDetail: 1,
      onLoad(cell, said) {
        failures.delete(scene.getName(cell));
        said.forEach(warn);
      },
    });
    const diagonal = subtract(bounds.max, bounds.min);
    const position = addScaled(bounds.min, diagonal, 0.5);
    const view = scene.createView();
    view.setCamera({ projection: 'orthographic', position, height: length(diagonal) || 1 });
    if (size) view.setViewport(size.width, Math.max(size.width, size.height));
    const { cellsShown, cellsFailed, overBudgetCount } = await streamer.settle(view);
    view.dispose();
    const [first] = failures.values();
    if (cellsFailed > 0 && cellsShown === 0) throw first;
    if (cellsFailed > 0) warn(first.message + (cellsFailed > 1 ? ` (and ${cellsFailed - 1} more tiles failed)` : ''));
    if (overBudgetCount > 0) warn('the tileset takes over 1 GiB, so its finest tiles are left out');

    // The copies share the resources of the originals, and keep them when the streamer goes.
    const parent = scene.createNode({ name: scene.getName(node) });
    scene.setLocalMatrix(parent, scene.getLocalMatrix(node));
    for (const cell of scene.getChildren(node)) {
      if (chunksOf(scene).get(cell)?.attached) chunksOf(scene).destroy(cloneNode(scene, cell, { parent }));
    }
    return { scene, warnings: [...warnings.values()] };
  } finally {
    streamer.dispose();
  }
}
