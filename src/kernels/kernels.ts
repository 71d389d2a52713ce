/**
 * The hot loops. Each exists as WebAssembly SIMD and as a plain twin that gives the same bits. They
 * allocate nothing, and take byte addresses in their heap; `layout.ts` describes the records.
 * A bit set's length in `words` is a multiple of 4.
 */
export interface Kernels {
  /** Replaces each handle in `nodes` by its row. Returns 0 at the first that is no live node, and else 1. */
  findRows(nodes: number, count: number, rowOfIndex: number, indexCapacity: number): number;
  /** Turns `count` floats, which lie in the upper half of room for as many doubles, into those doubles. It may write one more. */
  widen(values: number, count: number): void;
  /**
   * Copies vectors (`width` 3) or quaternions (4) to their rows of a column, marks those dirty, and
   * returns 1. If a vector is not finite or a quaternion not of length 1, it writes nothing and returns 0.
   */
  writeRows(rows: number, count: number, values: number, width: number, column: number, dirty: number): number;

  /** Adds the descendants of each dirty row by following links. Parents must have lower rows than their children. */
  spreadByLinks(dirty: number, words: number, links: number): void;
  /** The same by one sweep over all rows, for when many are dirty. */
  spreadBySweep(dirty: number, words: number, links: number): void;
  /** `target |= source & mask` */
  mergeBits(target: number, source: number, mask: number, words: number): void;
  /** Moves up to `BATCH` set bits, from `fromWord` on, into `rows`, and returns how many. */
  takeRows(bits: number, fromWord: number, words: number, rows: number): number;

  /** Computes the world matrix and flags of each row. A row's parent must be done, or come before it. */
  worldMatrices(
    rows: number,
    count: number,
    links: number,
    positions: number,
    quaternions: number,
    scales: number,
    shears: number,
    flags: number,
    worlds: number,
  ): void;
  /**
   * Writes the box and key of each row that has an entry, queues its page, and returns how many
   * there were. `origin` is the address of three doubles, which the boxes are relative to.
   */
  worldBounds(
    rows: number,
    count: number,
    worlds: number,
    flags: number,
    drawables: number,
    shapes: number,
    origin: number,
    entries: number,
    pages: number,
    headers: number,
    tick: number,
  ): number;
  /** Writes the box and key of each row as a loose entry, whose ref is left as it is. */
  looseBounds(
    rows: number,
    count: number,
    worlds: number,
    flags: number,
    drawables: number,
    shapes: number,
    origin: number,
    out: number,
  ): void;

  /** Empties the refit queue, fitting the entries above its pages to them. Lists the roots reached, and returns how many. */
  refit(pages: number, headers: number, roots: number): number;
  /** Goes `steps` levels down from `page`, widening the entries on the way to hold the loose entry, and returns the page. */
  descend(pages: number, page: number, steps: number, loose: number): number;
  /**
   * Appends the drawn entries of a tree that no plane rules out to `refs` and `keys`, which hold
   * `count`, roughly near to far. Returns the new count, or −1 if `capacity` may not suffice.
   */
  cull(
    pages: number,
    root: number,
    level: number,
    walk: number,
    planeCount: number,
    refs: number,
    keys: number,
    count: number,
    capacity: number,
  ): number;

  /** Counts each key in `tallies`, which must be zero, lists the distinct keys as first met, and returns how many. */
  tallyKeys(keys: number, count: number, tallies: number, distinct: number): number;
  /** Writes the row of each ref to `slots`, at its key's cursor, which it advances. */
  scatterRows(refs: number, keys: number, count: number, cursors: number, rowOfIndex: number, slots: number): void;
}
