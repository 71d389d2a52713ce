import { HelioError, invalid } from '../base/errors.ts';

const UNKNOWN = -1;
const ON_PATH = -2;

/** The first `count` indices by depth, then by index. Throws on a parent that is out of range, or a cycle. */
export function topologicalOrder(parent: ArrayLike<number>, count: number): Int32Array {
  const depths = new Int32Array(count).fill(UNKNOWN);
  const starts = new Int32Array(count + 1);
  for (let node = 0; node < count; node++) {
    let steps = 0;
    let at = node;
    for (; at >= 0 && depths[at] === UNKNOWN; at = parent[at], steps++) {
      depths[at] = ON_PATH;
      if (!Number.isInteger(parent[at]) || parent[at] < -1 || parent[at] >= count) {
        throw invalid(`parent[${at}]`, `−1 or the index of one of the ${count} nodes`, parent[at]);
      }
    }
    if (at >= 0 && depths[at] === ON_PATH) throw new HelioError('CYCLE', `node ${at} is its own ancestor`);
    const known = at < 0 ? -1 : depths[at];
    for (at = node; steps > 0; at = parent[at], steps--) depths[at] = known + steps;
    starts[depths[node] + 1]++;
  }
  for (let depth = 1; depth < count; depth++) starts[depth] += starts[depth - 1];
  const order = new Int32Array(count);
  for (let node = 0; node < count; node++) order[starts[depths[node]]++] = node;
  return order;
}
