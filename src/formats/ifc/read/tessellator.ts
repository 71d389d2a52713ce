// Shapes and placements from web-ifc, in metres with Y up.
import type { IfcAPI } from 'web-ifc';
import { type Affine, invertBasis, mirrors } from '../../../base/affine.ts';
import { HelioError, quote } from '../../../base/errors.ts';
import type { Color } from '../../../base/vectors.ts';
import { weldVertices } from '../../../spatial/weld.ts';
import type { Mend } from './axes.ts';
import type { Library } from './library.ts';

/** The triangles of one representation item, about its own centre. */
export interface Shape {
  readonly number: number;
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
}

/** A shape, as one product has it. */
export interface Item {
  readonly shape: Shape;
  readonly worldFromShape: Affine;
  /** In sRGB; null if the file gives none. */
  readonly color: Color | null;
}

/** web-ifc's vertices have a position and a normal. The normals are their triangles', so they are dropped. */
const STRIDE = 6;

/** One model, open in one instance of web-ifc. */
export class Tessellator {
  private readonly api: IfcAPI;
  private readonly model: number;
  private readonly shapes: Map<string, Shape>;

  /** `shapes` may be those of an instance that has failed. */
  constructor(api: IfcAPI, text: Uint8Array, circleSegments: number, shapes: Map<string, Shape>) {
    this.api = api;
    this.shapes = shapes;
    try {
      this.model = api.OpenModel(text, { CIRCLE_SEGMENTS: circleSegments });
    } catch (error) {
      throw new HelioError('INVALID_FILE', `web-ifc could not open it: ${quote(String(error))}`);
    }
    if (this.model < 0) throw new HelioError('INVALID_FILE', 'web-ifc could not open it');
  }

  mend({ IFCDIRECTION, NumberHandle, REAL, REF }: Library, mends: readonly Mend[]): void {
    const { api, model } = this;
    let last = api.GetMaxExpressID(model);
    for (const { id, axes } of mends) {
      const line = api.GetRawLineData(model, id);
      // A scale is read in one form, and written from another.
      line.arguments = line.arguments.map((each) => (each?.type === REAL ? new NumberHandle(each.value) : each));
      for (const [place, axis] of axes) {
        const ratios = axis.map((value) => new NumberHandle(value));
        api.WriteRawLineData(model, { ID: ++last, type: IFCDIRECTION, arguments: [ratios] });
        line.arguments[place] = { type: REF, value: last };
      }
      api.WriteRawLineData(model, line);
    }
  }

  /** A rigid map, whose own axes are turned as the world's are. Null if it cannot be worked out. */
  placement(id: number, metersPerUnit: number): Affine | null {
    const m = this.api.GetWorldTransformMatrix(this.model, id);
    const [x, y, z] = [m[12] * metersPerUnit, m[13] * metersPerUnit, m[14] * metersPerUnit];
    return usable([m[0], m[8], -m[4], x, m[2], m[10], -m[6], z, -m[1], -m[9], m[5], -y]);
  }

  /** With its openings cut out. `lose` is called for each item that has no place or no finite vertices. */
  items(product: number, lose: () => void): Item[] {
    const items: Item[] = [];
    this.api.StreamMeshes(this.model, [product], ({ geometries }) => {
      const all = Array.from({ length: geometries.size() }, (_, i) => geometries.get(i));
      const maps = all.map(({ flatTransformation: m }) =>
        [0, 1, 2].flatMap((i) => [m[i], m[4 + i], m[8 + i], m[12 + i]]),
      );
      // web-ifc turns a product's one copy of a shape inside out for each mirrored use of it.
      const reversed = new Set<number>();
      all.forEach(({ geometryExpressID: id }, i) => {
        if (mirrors(maps[i]) && !reversed.delete(id)) reversed.add(id);
      });
      all.forEach(({ geometryExpressID: id, color, hasColor }, i) => {
        const [shape, worldFromShape] = [this.shapeOf(id, reversed.has(id)), usable(maps[i])];
        if (shape?.indices.length === 0) return;
        if (!shape || !worldFromShape) lose();
        else items.push({ shape, worldFromShape, color: hasColor ? [color.x, color.y, color.z, color.w] : null });
      });
      (geometries as { delete?(): void }).delete?.();
    });
    return items;
  }

  /** An item that an opening has cut may keep its number, so its content tells it apart too. */
  private shapeOf(id: number, isReversed: boolean): Shape | null {
    const { api, shapes } = this;
    const geometry = api.GetGeometry(this.model, id);
    const vertices = api.GetVertexArray(geometry.GetVertexData(), geometry.GetVertexDataSize());
    const indices = api.GetIndexArray(geometry.GetIndexData(), geometry.GetIndexDataSize());
    geometry.delete();
    for (let i = 0; isReversed && i < indices.length; i += 3)
      [indices[i], indices[i + 2]] = [indices[i + 2], indices[i]];
    const key = `${id} ${vertices.length} ${hashOf(new Uint32Array(vertices.buffer))} ${hashOf(indices)}`;
    const shape = shapes.get(key) ?? welded(shapes.size, vertices, indices);
    if (shape) shapes.set(key, shape);
    return shape;
  }
}

const usable = (m: Affine & number[]): Affine | null => (m.every(Number.isFinite) && invertBasis(m) ? m : null);

function hashOf(words: Uint32Array): number {
  let hash = 0;
  for (let i = 0; i < words.length; i++) {
    hash = Math.imul(hash ^ words[i], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

function welded(number: number, vertices: Float32Array, corners: Uint32Array): Shape | null {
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
  return { number, positions: points.slice(0, count * 3), indices: corners.map((vertex) => places[vertex]) };
}
