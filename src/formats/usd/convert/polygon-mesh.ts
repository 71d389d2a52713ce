// The geometries of a Mesh prim: one for each of its material subsets, and one for the faces that are left.
import type { GeometryOptions } from '../../../graph/resources/geometry.ts';
import type { Prim } from '../compose/prim.ts';
import type { Numbers } from '../layer/layer.ts';
import type { Deformer } from './deformer.ts';
import { Polygons } from './polygons.ts';
import { findPrimvar, fitting, type Primvar, readPrimvar } from './primvars.ts';
import { Welded } from './weld.ts';

/** The primvars that a part's material reads. */
export interface Paint {
  readonly uvs: readonly (Primvar | null)[];
  readonly color: Primvar | null;
  readonly opacity: Primvar | null;
}

const TOPOLOGY = ['points', 'faceVertexCounts', 'faceVertexIndices', 'holeIndices'];
const NONE: Numbers = new Int32Array(0);

export class PolygonMesh {
  /** The prims that bind a material to some faces. */
  readonly subsets: readonly Prim[];
  /** Equal for prims whose parts are the same, given the same paint. */
  readonly key: string;
  private shape: { polygons: Polygons; normals: Primvar | null; faces: number[][] } | undefined;
  private readonly authoredNormals: Primvar | null;
  private readonly isSmooth: boolean;
  private readonly isLeftHanded: boolean;
  private readonly deformer: Deformer | null;
  private readonly prim: Prim;

  constructor(prim: Prim, deformer: Deformer | null) {
    this.prim = prim;
    this.deformer = deformer;
    this.subsets = [...prim.children.values()].filter(isMaterialSubset);
    this.authoredNormals = findPrimvar(prim, 'normals') ?? readPrimvar(prim, 'normals', 'point');
    this.isSmooth = !['none', 'bilinear'].includes(prim.token('subdivisionScheme'));
    this.isLeftHanded = prim.token('orientation') === 'leftHanded';
    if (this.isSmooth) prim.warn('a subdivision surface is drawn as its cage');
    const arrays = [
      ...TOPOLOGY.map((name) => prim.attribute(name)),
      ...this.subsets.map((each) => each.attribute('indices')),
    ];
    const others = [this.authoredNormals?.key, this.isSmooth, this.isLeftHanded, deformer?.key];
    this.key = [...arrays.map((attribute) => attribute?.key), ...others].join(' ');
  }

  /** Part `i` is subset `i`, and the last is the rest. Null if it has no triangle. */
  geometryOf(part: number, paint: Paint): GeometryOptions | null {
    this.shape ??= this.readShape();
    const { polygons, faces } = this.shape;
    const counts = {
      face: polygons.count,
      point: Math.floor(polygons.points.length / 3),
      corner: polygons.indices.length,
    };
    const usable = (primvar: Primvar | null | undefined, width: number) =>
      fitting(this.prim, primvar ?? null, width, counts);
    const [normals, color, opacity] = [usable(this.shape.normals, 3), usable(paint.color, 3), usable(paint.opacity, 1)];
    const uvSets = [usable(paint.uvs[0], 2), usable(paint.uvs[1], 2)];
    const welded = new Welded(polygons, faces[part], [normals, color, opacity, ...uvSets]);
    if (welded.indices.length === 0) return null;
    // USD's images start at the bottom.
    const [uvs, uvs1] = uvSets.map(
      (set) => set && welded.gather(set, 2).map((value, i) => (i & 1 ? 1 - value : value)),
    );
    return {
      positions: welded.gatherByPoint(polygons.points, 3),
      indices: welded.indices,
      normals: normals && welded.gather(normals, 3),
      uvs,
      uvs1,
      colors: colorsOf(color && welded.gather(color, 3), opacity && welded.gather(opacity, 1)),
      ...this.deformer?.attributesOf(welded, counts),
    };
  }

  private readShape(): NonNullable<PolygonMesh['shape']> {
    const [points, counts, indices, holes] = TOPOLOGY.map((name) => this.prim.numbers(name) ?? NONE);
    // Each number is gone through several times, whether or not it then draws anything.
    this.prim.budget.spend('numbers', 2 * (points.length + counts.length + indices.length));
    // Without points there is nothing to draw, as when value clips would have given them.
    const polygons =
      points.length > 0
        ? new Polygons(points, counts, indices, this.isLeftHanded, this.prim.budget)
        : new Polygons(NONE, NONE, NONE, false, this.prim.budget);
    const parts = new Int32Array(polygons.count).fill(this.subsets.length);
    this.subsets.forEach((subset, part) => {
      for (const face of subset.numbers('indices') ?? NONE) parts[face] = part;
    });
    for (const face of holes) parts[face] = -1;
    const faces = Array.from({ length: this.subsets.length + 1 }, (): number[] => []);
    for (let face = 0; face < parts.length; face++) faces[parts[face]]?.push(face);
    let normals = this.authoredNormals;
    if (!normals && this.isSmooth) {
      normals = { name: 'normals', per: 'point', width: 3, values: polygons.smoothNormals(), indices: null, key: '' };
    }
    return { polygons, normals, faces };
  }
}

/** Some tools leave out the family's name. */
function isMaterialSubset(prim: Prim): boolean {
  if (prim.type !== 'GeomSubset' || !prim.data.isDefined || prim.token('elementType', 'face') !== 'face') return false;
  const family = prim.token('familyName');
  return family === 'materialBind' || (family === '' && prim.targets('material:binding').length > 0);
}

export function colorsOf(rgb: Float32Array | null, alpha: Float32Array | null): Float32Array | null {
  if (!alpha) return rgb;
  return Float32Array.from({ length: alpha.length * 4 }, (_, i) =>
    i % 4 === 3 ? alpha[i >> 2] : (rgb?.[i - (i >> 2)] ?? 1),
  );
}
