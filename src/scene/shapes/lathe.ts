// Surfaces of revolution about the Y axis.
import type { Vec2 } from '../../base/vectors.ts';
import type { GeometryOptions } from '../../graph/resources/geometry.ts';

/** Segments or rings of one shape. A sphere with this many of both is still within `MAX_VERTICES`. */
export const MAX_DIVISIONS = 4096;

/** A circle of vertices; with radius 0, a pole. */
export interface Ring {
  radius: number;
  y: number;
  /** The unit normal's parts away from the axis and along it. */
  normal: Vec2;
  /** The u, v at `turn`, which runs from 0 at +Z, by way of +X, to 1. */
  uv(turn: number): Vec2;
}

/** Each strip is a smooth run of rings. Listed from the top of a solid to its bottom, they face outwards. */
export function lathe(strips: readonly (readonly Ring[])[], segments: number): GeometryOptions {
  // A circle repeats its first vertex, for the seam of the texture. A pole has a vertex for the middle of each segment.
  const sizeOf = (ring: Ring) => (ring.radius > 0 ? segments + 1 : segments);
  const vertexCount = strips.flat().reduce((sum, ring) => sum + sizeOf(ring), 0);
  const positions = new Float32Array(vertexCount * 3);
  const normals = new Float32Array(vertexCount * 3);
  const uvs = new Float32Array(vertexCount * 2);
  const indices = new (vertexCount <= 0xffff ? Uint16Array : Uint32Array)(vertexCount * 6);
  let vertex = 0;
  let used = 0;

  function addRing(ring: Ring): void {
    const { radius, y, normal } = ring;
    for (let i = 0; i < sizeOf(ring); i++, vertex++) {
      const turn = (radius > 0 ? i : i + 0.5) / segments;
      // sin(2π) is not quite 0, and would leave a crack along the seam.
      const angle = 2 * Math.PI * (turn % 1);
      const sin = Math.sin(angle);
      const cos = Math.cos(angle);
      positions.set([radius * sin, y, radius * cos], vertex * 3);
      normals.set([normal[0] * sin, normal[1], normal[0] * cos], vertex * 3);
      uvs.set(ring.uv(turn), vertex * 2);
    }
  }

  function addTriangle(a: number, b: number, c: number): void {
    indices[used++] = a;
    indices[used++] = b;
    indices[used++] = c;
  }

  /** Joins the last two rings added. */
  function addBand(upperRing: Ring, lowerRing: Ring): void {
    const firstLower = vertex - sizeOf(lowerRing);
    for (let i = 0; i < segments; i++) {
      const lower = firstLower + i;
      const upper = lower - sizeOf(upperRing);
      if (lowerRing.radius > 0) addTriangle(upper, lower, lower + 1);
      if (upperRing.radius > 0) addTriangle(upper, lowerRing.radius > 0 ? lower + 1 : lower, upper + 1);
    }
  }

  for (const strip of strips) {
    strip.forEach((ring, i) => {
      addRing(ring);
      if (i > 0) addBand(strip[i - 1], ring);
    });
  }
  return { positions, normals, uvs, indices: indices.slice(0, used) };
}
