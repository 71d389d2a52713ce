// USD gives values to faces, points or corners, and a GPU wants them on vertices.
import type { Polygons } from './polygons.ts';
import { offsetIn, type Primvar } from './primvars.ts';

/** A corner is compared with this many of its point's vertices at most, so that the pole of a fine cone costs no more. */
const MAX_TRIES = 16;

/** No more of a primvar that parts vertices is read: it is a normal, a colour or coordinates. */
const WIDEST = 3;

/** The triangles of some faces, over vertices that corners share where they agree in everything. */
export class Welded {
  readonly indices: number[] = [];
  /** Of each vertex. */
  readonly points: number[] = [];
  private readonly faces: number[] = [];
  private readonly corners: number[] = [];

  constructor(polygons: Polygons, faces: Iterable<number>, primvars: readonly (Primvar | null)[]) {
    const parting = primvars.filter((each): each is Primvar => each?.per === 'face' || each?.per === 'corner');
    const latest = new Map<number, number>();
    const earlier: number[] = [];
    const vertexOf = (face: number, corner: number): number => {
      const point = polygons.indices[corner];
      const head = latest.get(point) ?? -1;
      for (let vertex = head, tries = 0; vertex >= 0 && tries < MAX_TRIES; vertex = earlier[vertex], tries++) {
        if (parting.every((primvar) => this.agrees(primvar, vertex, face, corner))) return vertex;
      }
      latest.set(point, earlier.push(head) - 1);
      this.faces.push(face);
      this.corners.push(corner);
      return this.points.push(point) - 1;
    };
    for (const face of faces) {
      polygons.triangulate(face, (a, b, c) =>
        this.indices.push(vertexOf(face, a), vertexOf(face, b), vertexOf(face, c)),
      );
    }
  }

  /** The first `width` numbers of a primvar, for each vertex. */
  gather(primvar: Primvar, width: number): Float32Array {
    const out = new Float32Array(this.points.length * width);
    this.points.forEach((point, vertex) => {
      const from = offsetIn(primvar, this.faces[vertex], point, this.corners[vertex]);
      for (let i = 0; i < width; i++) out[vertex * width + i] = primvar.values[from + i];
    });
    return out;
  }

  /** Values that each point has, for each vertex. */
  gatherByPoint(values: ArrayLike<number>, width: number): Float64Array {
    const out = new Float64Array(this.points.length * width);
    this.points.forEach((point, vertex) => {
      for (let i = 0; i < width; i++) out[vertex * width + i] = values[point * width + i];
    });
    return out;
  }

  private agrees(primvar: Primvar, vertex: number, face: number, corner: number): boolean {
    const a = offsetIn(primvar, this.faces[vertex], 0, this.corners[vertex]);
    const b = offsetIn(primvar, face, 0, corner);
    for (let i = 0; a !== b && i < Math.min(primvar.width, WIDEST); i++)
      if (primvar.values[a + i] !== primvar.values[b + i]) return false;
    return true;
  }
}
