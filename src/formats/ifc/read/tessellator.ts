// Shapes and placements from web-ifc, in metres with Y up.
import type { IfcAPI } from 'web-ifc';
import { type Affine, invertBasis, mirrors } from '../../../base/affine.ts';
import type { Color } from '../../../base/vectors.ts';
import type { Mend } from './axes.ts';
import type { Library } from './library.ts';
import { hashOf, makeShape, type Shape } from './shape.ts';
import { reverse } from './winding.ts';

/** A shape, as one product has it. */
export interface Item {
  readonly shape: Shape;
  readonly worldFromShape: Affine;
  /** In sRGB; null if the file gives none. */
  readonly color: Color | null;
}

/** In metres. A number past this is a fault of the file, and would overflow a float once it is multiplied. */
const FURTHEST = 1e15;

/** One model, open in one instance of web-ifc. */
export class Tessellator {
  private readonly api: IfcAPI;
  private readonly model: number;
  private readonly shapes: Map<string, Shape>;

  /** `shapes` may be those of an instance that has failed. */
  constructor(api: IfcAPI, text: Uint8Array, circleSegments: number, shapes: Map<string, Shape>) {
    this.api = api;
    this.shapes = shapes;
    this.model = api.OpenModel(text, { CIRCLE_SEGMENTS: circleSegments });
    if (this.model < 0) throw new Error('web-ifc gave no model');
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
    for (let i = 0; isReversed && i < indices.length; i += 3) reverse(indices, i);
    const key = `${id} ${vertices.length} ${hashOf(new Uint32Array(vertices.buffer))} ${hashOf(indices)}`;
    const shape = shapes.get(key) ?? makeShape(shapes.size, vertices, indices);
    if (shape) shapes.set(key, shape);
    return shape;
  }
}

const usable = (m: Affine & number[]): Affine | null =>
  m.every((value) => Math.abs(value) < FURTHEST) && invertBasis(m) ? m : null;
