// A side is one of a triangle's three edges: side `s` runs from corner `s` to the next corner of its triangle.

export const after = (side: number): number => (side % 3 === 2 ? side - 2 : side + 1);

/** Whether two corners of the triangle at `i` are one vertex. Its sides are in no ring. */
export const isCollapsed = (corners: Uint32Array, i: number): boolean =>
  corners[i] === corners[i + 1] || corners[i + 1] === corners[i + 2] || corners[i + 2] === corners[i];

/** The sides between the same two vertices form a ring by `next`, and `firsts` has one side of each ring. */
export function groupSides(corners: Uint32Array): { firsts: Uint32Array; next: Uint32Array } {
  const mask = 2 ** Math.ceil(Math.log2(corners.length * 1.5 + 1)) - 1;
  const table = new Int32Array(mask + 1).fill(-1);
  const next = new Uint32Array(corners.length);
  const firsts = new Uint32Array(corners.length);
  let count = 0;
  for (let side = 0; side < corners.length; side++) {
    if (isCollapsed(corners, side - (side % 3))) continue;
    const a = corners[side];
    const b = corners[after(side)];
    const hash = Math.imul(Math.min(a, b), 0x9e3779b1) ^ Math.imul(Math.max(a, b), 0x85ebca77);
    let slot = (hash ^ (hash >>> 15)) & mask;
    for (; table[slot] >= 0; slot = (slot + 1) & mask) {
      const c = corners[table[slot]];
      const d = corners[after(table[slot])];
      if ((a === c && b === d) || (a === d && b === c)) break;
    }
    if (table[slot] < 0) table[slot] = firsts[count++] = side;
    next[side] = next[table[slot]];
    next[table[slot]] = side;
  }
  return { firsts: firsts.subarray(0, count), next };
}
