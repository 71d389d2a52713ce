// Writes small IFC files. Each method returns the `#id` of what it added.
import { Scene } from 'helio-scene';
import { loadIfc } from 'helio-scene/ifc';
import { cross, determinant, dot, minus, transform } from './model-math.ts';

const real = (value: number) => (Number.isSafeInteger(value) ? `${value}.` : String(value).toUpperCase());

export class IfcBuilder {
  readonly lines: string[] = [];
  readonly schema: string;
  readonly origin: string;
  readonly context: string;
  readonly project: string;

  /** `unit` adds the unit of length. */
  constructor(schema = 'IFC4', unit = (file: IfcBuilder) => file.add('IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.)')) {
    this.schema = schema;
    this.origin = this.axes([0, 0, 0]);
    this.context = this.add(`IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-5,${this.origin},$)`);
    const units = this.add(`IFCUNITASSIGNMENT((${unit(this)}))`);
    this.project = this.add(`IFCPROJECT('project',$,'Project',$,$,$,$,(${this.context}),${units})`);
  }

  add(entity: string): string {
    const id = `#${this.lines.length + 1}`;
    this.lines.push(`${id}=${entity};`);
    return id;
  }

  point = (point: number[]) => this.add(`IFCCARTESIANPOINT((${point.map(real)}))`);
  direction = (direction?: number[] | null) => (direction ? this.add(`IFCDIRECTION((${direction.map(real)}))`) : '$');
  axes = (at: number[], z?: number[] | null, x?: number[]) =>
    this.add(`IFCAXIS2PLACEMENT3D(${this.point(at)},${this.direction(z)},${this.direction(x)})`);
  place = (axes = this.origin, parent = '$') => this.add(`IFCLOCALPLACEMENT(${parent},${axes})`);
  body = (...items: string[]) => this.add(`IFCSHAPEREPRESENTATION(${this.context},'Body','Any',(${items}))`);
  map = (...items: string[]) => this.add(`IFCREPRESENTATIONMAP(${this.origin},${this.body(...items)})`);
  relate = (name: string, ...values: string[]) => this.add(`IFCREL${name}('r${this.lines.length}',$,$,$,${values})`);

  /** From `corner`, along the three axes. */
  box([x, y, z]: number[], corner = [0, 0, 0]): string {
    const points = [
      [0, 0],
      [x, 0],
      [x, y],
      [0, y],
    ].map(([u, v]) => this.point([corner[0] + u, corner[1] + v]));
    const outline = this.add(`IFCPOLYLINE((${points},${points[0]}))`);
    const profile = this.add(`IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,${outline})`);
    return this.add(
      `IFCEXTRUDEDAREASOLID(${profile},${this.axes([0, 0, corner[2]])},${this.direction([0, 0, 1])},${real(z)})`,
    );
  }

  mapped(map: string, at = [0, 0, 0], { x = null, y = null, scale = 1 } = {}): string {
    const values = [this.direction(x), this.direction(y), this.point(at), real(scale), '$'];
    return this.add(`IFCMAPPEDITEM(${map},${this.add(`IFCCARTESIANTRANSFORMATIONOPERATOR3D(${values})`)})`);
  }

  /** Its GlobalId and its name are both `id`. */
  product(type: string, id: string, placement = '$', items: string[] = [], rest = '$,$'): string {
    const shape = items.length > 0 ? this.add(`IFCPRODUCTDEFINITIONSHAPE($,$,(${this.body(...items)}))`) : '$';
    return this.add(`${type.toUpperCase()}('${id}',$,'${id}',$,$,${placement},${shape},${rest})`);
  }

  text(): string {
    const header = [
      "FILE_DESCRIPTION((''),'2;1');",
      "FILE_NAME('','',(''),(''),'','','');",
      `FILE_SCHEMA(('${this.schema}'));`,
    ];
    return [
      'ISO-10303-21;',
      'HEADER;',
      ...header,
      'ENDSEC;',
      'DATA;',
      ...this.lines,
      'ENDSEC;',
      'END-ISO-10303-21;',
    ].join('\n');
  }

  bytes = () => new TextEncoder().encode(this.text());
}

/** A thread cannot start from TypeScript, so the file is read in this one. */
export async function openIfc(file: IfcBuilder | Uint8Array | string, options = {}) {
  const asset = await loadIfc(file instanceof IfcBuilder ? file.bytes() : file, { worker: false, ...options });
  const scene = new Scene();
  const root = scene.instantiate(asset);
  return { scene, root, asset, warnings: asset.warnings };
}

/** The corners of a node's triangles, in the world. */
export function worldCorners(scene: Scene, node: number): number[][] {
  const world = scene.getWorldMatrix(node);
  const mesh = scene.meshRenderers.get(node)?.mesh;
  return (mesh ? scene.meshes.get(mesh).primitives : []).flatMap(({ geometry }) => {
    const { positions, indices, origin, vertexCount } = scene.geometries.get(geometry);
    return Array.from({ length: indices?.length ?? vertexCount }, (_, i) =>
      transform(
        world,
        origin.map((value, axis) => value + positions[(indices?.[i] ?? i) * 3 + axis]),
      ),
    );
  });
}

/** Positive if the triangles face outwards, as they are drawn. */
export function volumeOf(scene: Scene, node: number): number {
  const corners = worldCorners(scene, node).map((corner, _, [first]) => minus(corner, first));
  let volume = 0;
  for (let i = 0; i < corners.length; i += 3) volume += dot(corners[i], cross(corners[i + 1], corners[i + 2])) / 6;
  return volume * Math.sign(determinant(scene.getWorldMatrix(node)));
}
