import type { ResourceTable } from '../graph/resources/resource-table.ts';
import { liveStagesOf } from '../scene/graph-of.ts';
import type { Scene } from '../scene/scene.ts';

/** A scene's memory on the CPU, in bytes. Names, metadata and other small objects are not counted. */
export interface SceneMemory {
  /** The columns of the nodes, the views' lists and spare room: `scene.byteLength` less `index`. */
  nodes: number;
  /** The spatial indexes. */
  index: number;
  /** Vertices and indices. */
  geometries: number;
  /** Images as they are kept, which may be encoded. */
  textures: number;
  /** Clips and skeletons. */
  animation: number;
  /** The sum of the others. */
  total: number;
}

/** It costs a step for each resource, and none for a node. */
export function getMemory(scene: Scene): SceneMemory {
  const { pool, entries } = liveStagesOf(scene).index;
  const counted = new Set<object>();
  /** Values are plain data, a few levels deep. An array that two resources share counts once. */
  const bytesOf = (value: unknown): number => {
    if (typeof value !== 'object' || value === null) return 0;
    if (ArrayBuffer.isView(value)) return counted.size < counted.add(value).size ? value.byteLength : 0;
    let sum = 0;
    for (const [key, each] of Object.entries(value)) if (key !== 'metadata') sum += bytesOf(each);
    return sum;
  };
  const bytesIn = <H>(table: Pick<ResourceTable<H, unknown, unknown>, 'handles' | 'getState' | 'get'>): number =>
    table.handles().reduce((sum, each) => sum + (table.getState(each) === 'ready' ? bytesOf(table.get(each)) : 0), 0);

  const index = pool.pages.bytes + pool.headers.bytes + entries.bytes;
  const parts = {
    nodes: scene.byteLength - index,
    index,
    geometries: bytesIn(scene.geometries),
    textures: bytesIn(scene.textures),
    animation: bytesIn(scene.clips) + bytesIn(scene.skeletons),
  };
  return { ...parts, total: Object.values(parts).reduce((sum, bytes) => sum + bytes) };
}
