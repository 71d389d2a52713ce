import { invalid } from '../base/errors.ts';
import { INDEX_MASK } from '../kernels/layout.ts';
import { moveHeap } from '../kernels/machine.ts';
import { type Column, nextCapacity } from '../memory/column.ts';
import { packPages } from '../spatial/pack-pages.ts';
import { Scene } from './scene.ts';
import type { Stages } from './stages.ts';

/** Room that is within this share of what is asked for is left as it is, so that a second call costs nothing. */
const NEAR_ENOUGH = 1 / 16;
/** So is room that is this many bytes off. Columns of that size grow within a frame. */
const FEW_BYTES = 2 ** 18;

/**
 * Gives back the memory that destroyed nodes have left. A scene otherwise keeps the room of its fullest moment, for
 * the next nodes. It takes about as long as building the nodes that remain, so call it between levels, not in a frame.
 */
export function trimMemory(scene: Scene): void {
  if (!(scene instanceof Scene)) throw invalid('scene', 'a Scene', scene);
  fitRoom(scene.stages, 0);
}

/** Makes the columns and the index as large as their content and `spare` times as much again. */
export function fitRoom(stages: Stages, spare: number): void {
  const { graph, index } = stages;
  const { rows, handles, machine } = graph;
  const { pool } = index;
  stages.flush(false);

  const sizes = new Map<Column, number>();
  const plan = (columns: readonly Column[], count: number): number => {
    const capacity = Math.min(nextCapacity(0, count * (1 + spare)), INDEX_MASK + 1);
    for (const column of columns) sizes.set(column, column.bytesFor(capacity));
    return capacity;
  };
  const capacity = plan(rows.allColumns, rows.count + 1);
  if (pool.limit > 1) plan(pool.columns, pool.count + 1);
  let [wanted, off, excess] = [0, 0, machine.heap.byteLength - machine.heap.filled];
  for (const [column, bytes] of sizes) {
    wanted += bytes;
    off += Math.abs(column.bytes - bytes);
    excess += column.bytes - bytes;
  }
  const tolerance = Math.max(wanted * NEAR_ENOUGH, FEW_BYTES);
  // A plain buffer is an eighth ahead of its content after it grows.
  if (off <= tolerance && excess <= tolerance * 4) return;

  if (rows.limit > capacity) graph.order.closeHoles();
  graph.version++;
  stages.flush(false);
  packPages(pool);
  // A stale handle is told by its index's last generation, so these never go.
  const { rowOfIndex } = handles;
  sizes.set(rowOfIndex, rowOfIndex.bytesFor(Math.max(capacity, nextCapacity(0, handles.indexLimit))));
  if (excess > 0) moveHeap(machine, sizes);
  else machine.heap.resize(sizes);
  rows.capacity = capacity;
}
