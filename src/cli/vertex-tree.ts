import type { Geometry } from '../graph/resources/geometry.ts';

/** A box around the vertices `order[first..end)`. */
interface Cell {
  readonly first: number;
  readonly end: number;
  /** Minimum x, y, z, then maximum x, y, z. */
  readonly box: readonly number[];
  scans: number;
  halves: [Cell, Cell] | null;
}

const LEAF_SIZE = 16;
/** A split costs about as much as this many scans, so a geometry that is drawn once is never split. */
const SCANS_BEFORE_SPLIT = 8;

/**
 * Finds how far a geometry's drawn vertices reach in a direction, by branch and bound over a k-d
 * tree that grows only where queries keep coming. Many turned copies of a large mesh then cost far
 * less than copies times vertices.
 */
export class VertexTree {
  private readonly positions: Float32Array;
  private readonly order: Uint32Array;
  private readonly root: Cell;

  constructor({ positions, indices, vertexCount }: Geometry) {
    const drawn = new Uint8Array(vertexCount).fill(indices ? 0 : 1);
    for (let i = 0; indices && i < indices.length; i++) drawn[indices[i]] = 1;
    this.positions = positions;
    this.order = new Uint32Array(vertexCount);
    let count = 0;
    for (let vertex = 0; vertex < vertexCount; vertex++) if (drawn[vertex]) this.order[count++] = vertex;
    this.root = this.cell(0, count);
  }

  /** The greatest dot product of a vertex with (x, y, z), or −Infinity if none is above `floor`. */
  reach(x: number, y: number, z: number, floor: number): number {
    if (!(boxReach(this.root, x, y, z) > floor)) return -Infinity;
    const { positions, order } = this;
    let best = floor;
    const pending = [this.root];
    for (let cell = pending.pop(); cell; cell = pending.pop()) {
      if (boxReach(cell, x, y, z) <= best) continue;
      if (cell.scans++ === SCANS_BEFORE_SPLIT) this.split(cell);
      if (cell.halves) {
        const [low, high] = cell.halves;
        if (boxReach(low, x, y, z) > boxReach(high, x, y, z)) pending.push(high, low);
        else pending.push(low, high);
        continue;
      }
      for (let i = cell.first; i < cell.end; i++) {
        const at = order[i] * 3;
        const reach = x * positions[at] + y * positions[at + 1] + z * positions[at + 2];
        if (reach > best) best = reach;
      }
    }
    return best > floor ? best : -Infinity;
  }

  private split(cell: Cell): void {
    const { positions, order } = this;
    const { first, end, box } = cell;
    const sizes = [box[3] - box[0], box[4] - box[1], box[5] - box[2]];
    const axis = sizes.indexOf(Math.max(...sizes));
    if (end - first <= LEAF_SIZE || sizes[axis] === 0) return;
    const centre = (box[axis] + box[3 + axis]) / 2;
    let middle = first;
    for (let i = first; i < end; i++) {
      const vertex = order[i];
      if (positions[vertex * 3 + axis] >= centre) continue;
      order[i] = order[middle];
      order[middle++] = vertex;
    }
    cell.halves = [this.cell(first, middle), this.cell(middle, end)];
  }

  private cell(first: number, end: number): Cell {
    const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (let i = first; i < end; i++) {
      for (let axis = 0; axis < 3; axis++) {
        const value = this.positions[this.order[i] * 3 + axis];
        if (value < box[axis]) box[axis] = value;
        if (value > box[3 + axis]) box[3 + axis] = value;
      }
    }
    return { first, end, box, scans: 0, halves: null };
  }
}

function boxReach({ box }: Cell, x: number, y: number, z: number): number {
  return x * box[x > 0 ? 3 : 0] + y * box[y > 0 ? 4 : 1] + z * box[z > 0 ? 5 : 2];
}
