/** Vertices this near, as a share of the largest coordinate, are one: a float's rounding, a few times over. */
const NEAR = 2 ** -21;
/** A cell is this many times as wide as that, so that most vertices need look in no other. */
const CELL = 16;

/** For each vertex, the first one at its place. Rounding, as at the seam of a sphere, does not keep two apart, nor does a gap of up to `within`. */
export function weldVertices(positions: ArrayLike<number>, within = 0): Uint32Array {
  const count = positions.length / 3;
  let largest = 0;
  for (let i = 0; i < positions.length; i++) largest = Math.max(largest, Math.abs(positions[i]));
  const near = Math.max(largest * NEAR, within) || 1;
  const perUnit = 1 / (near * CELL);
  const mask = 2 ** Math.ceil(Math.log2(count * 2 + 1)) - 1;
  const heads = new Int32Array(mask + 1).fill(-1);
  const next = new Int32Array(count);
  const first = new Uint32Array(count);
  const cellOf = (value: number): number => Math.round(value * perUnit);
  const slotOf = (i: number, j: number, k: number): number => {
    const hash = Math.imul(i, 0x9e3779b1) ^ Math.imul(j, 0x85ebca77) ^ Math.imul(k, 0xc2b2ae3d);
    return (hash ^ (hash >>> 15)) & mask;
  };
  const find = (x: number, y: number, z: number): number => {
    for (let i = cellOf(x - near); i <= cellOf(x + near); i++) {
      for (let j = cellOf(y - near); j <= cellOf(y + near); j++) {
        for (let k = cellOf(z - near); k <= cellOf(z + near); k++) {
          for (let other = heads[slotOf(i, j, k)]; other >= 0; other = next[other]) {
            const at = other * 3;
            const gap = Math.max(
              Math.abs(positions[at] - x),
              Math.abs(positions[at + 1] - y),
              Math.abs(positions[at + 2] - z),
            );
            if (gap <= near) return other;
          }
        }
      }
    }
    return -1;
  };
  for (let vertex = 0; vertex < count; vertex++) {
    const x = positions[vertex * 3];
    const y = positions[vertex * 3 + 1];
    const z = positions[vertex * 3 + 2];
    const found = find(x, y, z);
    first[vertex] = found < 0 ? vertex : found;
    if (found >= 0) continue;
    const slot = slotOf(cellOf(x), cellOf(y), cellOf(z));
    next[vertex] = heads[slot];
    heads[slot] = vertex;
  }
  return first;
}
