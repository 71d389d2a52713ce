// Gives each drawn prim a mesh. Prims that are made of the same values share it, whether or not they are instances.
import { type Geometry, type GeometryOptions, makeGeometry } from '../../../graph/resources/geometry.ts';
import { type Mesh, makeMesh } from '../../../graph/resources/mesh.ts';
import type { DraftNode } from '../../draft-nodes.ts';
import type { Prim } from '../compose/prim.ts';
import type { Deformer } from './deformer.ts';
import type { Materials } from './materials.ts';
import { type Paint, PolygonMesh } from './polygon-mesh.ts';
import { findPrimvar, offsetIn, type Primvar, rangeOf } from './primvars.ts';
import { isShape, readShape } from './shapes.ts';
import { isStrands, strandsGeometry, strandsKey } from './strands.ts';

/** A prim's geometries. `owners` has the prim that binds each one's material. */
interface Parts {
  readonly key: string;
  readonly owners: readonly Prim[];
  make(part: number, paint: Paint): GeometryOptions | null;
}

/** For a surface with neither a material nor a colour. */
const GREY: Primvar = { name: '', per: 'surface', width: 3, values: [0.5, 0.5, 0.5], indices: null, key: 'grey' };

export const isDrawn = (prim: Prim): boolean => prim.type === 'Mesh' || isShape(prim) || isStrands(prim);

export class Meshes {
  readonly geometries: Geometry[] = [];
  readonly list: Mesh[] = [];
  /** By key; −1 for nothing to draw. */
  private readonly knownGeometries = new Map<string, number>();
  private readonly knownMeshes = new Map<string, number>();
  private readonly shapes = new Map<string, number>();
  private readonly materials: Materials;

  constructor(materials: Materials) {
    this.materials = materials;
  }

  read(prim: Prim, deformer: Deformer | null): Pick<DraftNode, 'mesh' | 'color'> {
    const parts = partsOf(prim, deformer);
    const doubleSided = prim.type === 'Plane' ? prim.value('doubleSided') !== false : prim.flag('doubleSided');
    // A key is as long as there are parts, so each part takes a number for it.
    const shape = this.shapes.get(parts.key) ?? this.shapes.size;
    this.shapes.set(parts.key, shape);
    let nodeColor: number[] | undefined;
    const primitives = parts.owners.flatMap((owner, part) => {
      const look = this.materials.lookOf(owner);
      let color = look.colorName === null ? null : (findPrimvar(prim, look.colorName) ?? (look.isBound ? null : GREY));
      let opacity = look.opacityName === null ? null : findPrimvar(prim, look.opacityName);
      const isClear = opacity !== null && rangeOf(opacity.values).least < 1;
      const isEven = [color, opacity].every((primvar) => !primvar || primvar.per === 'surface');
      // As the node's own colour it splits no draw, and leaves the geometry to be shared.
      if ((color || opacity) && parts.owners.length === 1 && (isEven || isShape(prim))) {
        nodeColor = [0, 1, 2].map((i) => firstOf(color, i)).concat(Math.min(firstOf(opacity, 0), 1));
        color = opacity = null;
      }
      const paint = { uvs: uvsOf(prim, look.uvNames), color, opacity: isClear ? opacity : null };
      const key = [shape, part, ...[...paint.uvs, paint.color, paint.opacity].map((each) => each?.key)].join('|');
      const geometry = this.geometryFor(key, prim, () => parts.make(part, paint));
      if (geometry < 0) return [];
      return [{ geometry, material: this.materials.add(look, { doubleSided, isClear, unlit: isStrands(prim) }) }];
    });
    if (primitives.length === 0) return {};
    const key = JSON.stringify(primitives);
    const mesh = this.knownMeshes.get(key) ?? this.list.push(makeMesh({ name: prim.data.name, primitives })) - 1;
    this.knownMeshes.set(key, mesh);
    return { mesh, color: nodeColor };
  }

  private geometryFor(key: string, prim: Prim, make: () => GeometryOptions | null): number {
    let index = this.knownGeometries.get(key);
    if (index === undefined) {
      const options = make();
      // With a position come a normal and paint, and each is copied as it is checked.
      prim.budget.spend('numbers', 4 * (options?.positions.length ?? 0) + (options?.indices?.length ?? 0));
      index = options ? this.geometries.push(makeGeometry({ ...options, name: prim.data.name })) - 1 : -1;
      this.knownGeometries.set(key, index);
    }
    return index;
  }
}

function partsOf(prim: Prim, deformer: Deformer | null): Parts {
  if (isShape(prim)) return { ...readShape(prim), owners: [prim] };
  if (isStrands(prim))
    return { key: strandsKey(prim), owners: [prim], make: (_, paint) => strandsGeometry(prim, paint) };
  const mesh = new PolygonMesh(prim, deformer);
  return { key: mesh.key, owners: [...mesh.subsets, prim], make: (part, paint) => mesh.geometryOf(part, paint) };
}

function firstOf(primvar: Primvar | null, part: number): number {
  const value = primvar?.values[offsetIn(primvar, 0, 0, 0) + part] ?? 1;
  return Number.isFinite(value) ? Math.max(value, 0) : 1;
}

/** The primvars of these names. If the first is not there, the mesh's own coordinates stand in. */
function uvsOf(prim: Prim, names: readonly string[]): (Primvar | null)[] {
  if (prim.type !== 'Mesh') return [];
  const isCoordinates = (name: string) => /^texCoord2/.test(String(prim.propertyField(name, 'typeName')));
  const own = () => prim.propertyNames().find(isCoordinates)?.replace('primvars:', '') ?? '';
  const [first = 'st', second] = names;
  return [
    findPrimvar(prim, first) ?? findPrimvar(prim, 'st') ?? findPrimvar(prim, own()),
    second ? findPrimvar(prim, second) : null,
  ];
}
