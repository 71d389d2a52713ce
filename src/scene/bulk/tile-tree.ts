import type { Affine } from '../../base/affine.ts';
import { emptyBoxes, widenBox } from '../../base/boxes.ts';
import type { TileBoxes } from '../../view/bulk-feed.ts';
import type { Sieve } from './filter.ts';
import { mapBox, placeRow } from './placement.ts';
import type { AnyRows } from './rows.ts';

/** Of a node's marks: its first time step, its last, and a bit for each class, folded as `Sieve.folded` is. */
const MARKS = 3;

/**
 * Rows cut into tiles of equal count, under a binary tree of what they span in space, time and class. It needs no
 * links: node 1 is the root, `2n` and `2n + 1` are below `n`, and tile `t` is node `leaves + t`.
 */
export class TileTree implements TileBoxes {
  /** The row at each place. Tile `t` has the places from `t << shift` on. */
  readonly order: Int32Array;
  readonly shift: number;
  /** Of each node, about the rows' origin. */
  readonly boxes: Float64Array;
  /** By tile, the most that one of its rows is scaled. */
  readonly scales: Float32Array;
  /** The sides of all tiles, added up. It grows as rows stray from those that they were sorted beside. */
  spread = 0;
  private readonly marks: Int32Array;
  private readonly leaves: number;

  constructor(rows: AnyRows, order: Int32Array, shift: number, meshBox: Float64Array) {
    const tiles = Math.ceil(order.length / 2 ** shift);
    this.order = order;
    this.shift = shift;
    this.leaves = 2 ** Math.ceil(Math.log2(Math.max(tiles, 1)));
    this.boxes = emptyBoxes(this.leaves * 2);
    this.marks = new Int32Array(this.leaves * 2 * MARKS).map((_, i) => (i % MARKS === 0 ? 2 ** 30 : 0));
    this.scales = new Float32Array(tiles).fill(rows.scales ? 0 : rows.type === 'voxels' ? (rows.size as number) : 1);
    this.fitTiles(rows, meshBox);
    const { boxes, marks } = this;
    for (let node = this.leaves * 2 - 1; node > 1; node--) {
      const at = node * MARKS;
      if (marks[at + 2] === 0) continue;
      this.widen(node >> 1, boxes, node * 6, marks[at], marks[at + 1], marks[at + 2]);
      if (node < this.leaves) continue;
      for (let axis = 0; axis < 3; axis++) this.spread += boxes[node * 6 + axis + 3] - boxes[node * 6 + axis];
    }
  }

  /**
   * Visits, in ascending order, the tiles that may have a row that passes the sieve, and whose world box `reaches`
   * accepts. It stops when `visit` returns true, and returns whether it did.
   */
  some(
    world: Affine,
    sieve: Sieve,
    reaches: (box: Float64Array) => boolean,
    visit: (tile: number, box: Float64Array) => boolean,
  ): boolean {
    const { boxes, marks, leaves } = this;
    const box = new Float64Array(6);
    if (sieve.first > sieve.last) return false;
    for (let node = 1; node > 0; ) {
      const at = node * MARKS;
      const passes = marks[at] <= sieve.last && marks[at + 1] >= sieve.first && (marks[at + 2] & sieve.folded) !== 0;
      if (passes && reaches(mapBox(world, boxes, node * 6, box))) {
        if (node < leaves) {
          node *= 2;
          continue;
        }
        if (visit(node - leaves, box)) return true;
      }
      while (node & 1) node >>= 1;
      if (node > 0) node++;
    }
    return false;
  }

  pack(first: number, out: Float32Array): void {
    const { boxes, marks, scales, leaves } = this;
    const words = new Int32Array(out.buffer);
    for (let at = 0, tile = first; at < out.length; tile++) {
      const node = leaves + tile;
      for (let i = 0; i < 6; i++) out[at++] = boxes[node * 6 + i];
      out[at++] = scales[tile];
      out[at++] = marks[node * MARKS];
      out[at++] = marks[node * MARKS + 1];
      words[at++] = marks[node * MARKS + 2];
    }
  }

  /** Goes by row, so that the columns are read in order: the tiles fit a cache, and the columns do not. */
  private fitTiles(rows: AnyRows, meshBox: Float64Array): void {
    const { order, shift, leaves } = this;
    const { times, classes, scales } = rows;
    const tileOf = new Int32Array(order.length);
    for (let place = 0; place < order.length; place++) tileOf[order[place]] = place >> shift;
    const map = new Float64Array(12);
    const box = new Float64Array(6);
    for (let row = 0; row < order.length; row++) {
      const tile = tileOf[row];
      const step = times ? times[row] : 0;
      mapBox(placeRow(rows, row, map), meshBox, 0, box);
      this.widen(leaves + tile, box, 0, step, step, classes ? 1 << classes[row] : 1);
      if (!scales) continue;
      this.scales[tile] = Math.max(this.scales[tile], scales[row * 3], scales[row * 3 + 1], scales[row * 3 + 2]);
    }
  }

  private widen(node: number, by: Float64Array, from: number, first: number, last: number, classes: number): void {
    const { marks } = this;
    widenBox(this.boxes, node * 6, by, from);
    const at = node * MARKS;
    if (first < marks[at]) marks[at] = first;
    if (last > marks[at + 1]) marks[at + 1] = last;
    marks[at + 2] |= classes;
  }
}
