/**
 * The GPU has no doubles, so it gets each coordinate as a cell plus an offset, both f32. A cell is a
 * whole number, so the difference of two nearby cells is exact, and the offset holds the rest: the
 * pair resolves 0.06 µm out to 16,777 km, and keeps 48 bits beyond.
 */
export function cellOf(coordinate: number): number {
  return Math.fround(Math.trunc(coordinate));
}
