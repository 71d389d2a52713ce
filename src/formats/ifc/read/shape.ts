import { weldVertices } from '../../../spatial/weld.ts';
import { windOutwards } from './winding.ts';

/** The triangles of one representation item, about its own centre. */
export interface Shape {
  readonly number: number;
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
}

/** web-ifc's vertices have a position and a normal. The normals are dropped, which leaves a fraction of the vertices. */
const STRIDE = 6;

/** From web-ifc's arrays; null if a vertex is not finite. */
export function makeShape(number: number, vertices: Float32Array, corners: Uint32Array): Shape | null {
  const points = new Float32Array((vertices.length / STRIDE) * 3);
  for (let i = 0; i < points.length; i++) {
    points[i] = vertices[Math.floor(i / 3) * STRIDE + (i % 3)];
    if (!Number.isFinite(points[i])) return null;
  }
  const places = weldVertices(points);
  let count = 0;
  for (let vertex = 0; vertex < places.length; vertex++) {
    if (places[vertex] === vertex) {
      points.copyWithin(count * 3, vertex * 3, vertex * 3 + 3);
      places[vertex] = count++;
    } else places[vertex] = places[places[vertex]];
  }
  const indices = corners.map((vertex) => places[vertex]);
  windOutwards(points, indices);
  return { number, positions: points.slice(0, count * 3), indices };
}

export function hashOf(words: Uint32Array): number {
  let hash = 0;
  for (let i = 0; i < words.length; i++) {
    hash = Math.imul(hash ^ words[i], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}
