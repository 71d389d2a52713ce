import { lowestBit } from '../../base/bits.ts';
import { HAS_COMPONENT, KEY_MASK, KEY_OFFSET, MAX_OFFSET, MAX_PLANES } from '../../kernels/layout.ts';
import { entryWord } from '../../kernels/twins/pages.ts';
import { type Planes, pointDepth } from '../../spatial/planes.ts';
import type { VisibilityList } from '../../view/visibility-list.ts';
import type { Workshop } from '../../view/workshop.ts';
import type { Flips } from './flips.ts';

/** The list's volume, about the origin of the index's boxes. */
const planes = /* @__PURE__ */ new Float64Array(MAX_PLANES * 4);

/**
 * Fills a list with those of some rows that are in its volume, at no cost for the rest of the scene. Returns false, with
 * the list left empty, if one of them has a proxy: only a walk of the index chooses between that and its chunk.
 */
export function listRows(rows: Flips, list: VisibilityList, { graph, index }: Workshop): boolean {
  const { volume } = list;
  const { chunks } = graph;
  list.reserve(rows.count);
  const planeCount = aim(volume, index);
  const { i32, f32 } = graph.machine.heap;
  const [refs, keys, bits, entries] = [list.refs.array, list.keys.array, rows.bits.array, index.entries.array];
  const nodes = graph.handles.handleOfRow.array;
  const pages = index.pool.boxWord(0);
  const hasChunks = chunks !== null && chunks.count > 0;
  let [count, tested] = [0, 0];
  for (let word = rows.firstWord, end = rows.count > 0 ? rows.endWord : 0; word < end; word++) {
    for (let left = bits[word]; left !== 0; left &= left - 1) {
      const row = word * 32 + lowestBit(left);
      if (hasChunks && graph.poses.flags.array[row * 2] & HAS_COMPONENT && chunks.peek(nodes[row])?.proxy) return false;
      if (entries[row] === 0 || (hasChunks && chunks.detachedRootOf(row) !== 0)) continue;
      const at = pages + entryWord(entries[row]);
      const key = i32[at + KEY_OFFSET] & KEY_MASK;
      if (key === 0) continue;
      tested++;
      if (!isInside(f32, at, planeCount)) continue;
      refs[count] = nodes[row];
      keys[count++] = key;
    }
  }
  list.count = count;
  list.boxesTested = tested;
  return true;
}

/** Fills `planes` with those that pass through the scene, and returns how many. */
function aim(volume: Planes, { regions, origin }: Workshop['index']): number {
  const { floats } = regions.summarise(regions.outermost, origin.array);
  let count = 0;
  for (let plane = 0; plane < volume.count; plane++) {
    const distance = pointDepth(volume, plane, origin.array);
    if (volume.boxDepth(plane, floats, true) - volume.values[plane * 4 + 3] + distance >= 0) continue;
    for (let axis = 0; axis < 3; axis++) planes[count * 4 + axis] = volume.values[plane * 4 + axis];
    planes[count++ * 4 + 3] = distance;
  }
  return count;
}

function isInside(f32: Float32Array, at: number, planeCount: number): boolean {
  for (let plane = 0; plane < planeCount * 4; plane += 4) {
    const x = planes[plane] * f32[planes[plane] >= 0 ? at + MAX_OFFSET : at];
    const y = planes[plane + 1] * f32[planes[plane + 1] >= 0 ? at + 4 + MAX_OFFSET : at + 4];
    const z = planes[plane + 2] * f32[planes[plane + 2] >= 0 ? at + 8 + MAX_OFFSET : at + 8];
    if (x + y + z < -planes[plane + 3]) return false;
  }
  return true;
}
