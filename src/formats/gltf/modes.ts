import type { Topology } from '../../graph/resources/geometry.ts';

/** A primitive mode, as the plain list of triangles, segments or points that it stands for. */
export interface Mode {
  readonly topology: Topology;
  /** How many corners of the list `count` vertices make. */
  cornerCount(count: number): number;
  /** Which of `count` vertices a corner is. Absent if they are the same. */
  vertexAt?(corner: number, count: number): number;
}

const joinedTriangles = (count: number): number => 3 * Math.max(count - 2, 0);

export const TRIANGLES = 4;

/** By glTF's number: points, lines, line loop, line strip, triangles, triangle strip, triangle fan. */
export const MODES: Readonly<Record<number, Mode>> = {
  0: { topology: 'points', cornerCount: (count) => count },
  1: { topology: 'lines', cornerCount: (count) => count - (count % 2) },
  2: {
    topology: 'lines',
    cornerCount: (count) => (count < 2 ? 0 : 2 * count),
    vertexAt: (corner, count) => ((corner + 1) >>> 1) % count,
  },
  3: {
    topology: 'lines',
    cornerCount: (count) => 2 * Math.max(count - 1, 0),
    vertexAt: (corner) => (corner + 1) >>> 1,
  },
  4: { topology: 'triangles', cornerCount: (count) => count - (count % 3) },
  5: {
    topology: 'triangles',
    cornerCount: joinedTriangles,
    // Every other triangle swaps its last two corners, so that all wind the same way.
    vertexAt(corner) {
      const triangle = Math.floor(corner / 3);
      return triangle + (triangle % 2 === 0 ? corner % 3 : (3 - (corner % 3)) % 3);
    },
  },
  6: {
    topology: 'triangles',
    cornerCount: joinedTriangles,
    vertexAt: (corner) => (corner % 3 === 2 ? 0 : Math.floor(corner / 3) + 1 + (corner % 3)),
  },
};
