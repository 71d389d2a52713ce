// A product's items become one mesh, with a primitive for each colour, so that it is one node and few draws.
import { type Affine, IDENTITY, invertAffine, mirrors, multiplyAffines } from '../../../base/affine.ts';
import { linearFromSrgb } from '../../../base/srgb.ts';
import type { Color } from '../../../base/vectors.ts';
import { type Geometry, makeGeometry } from '../../../graph/resources/geometry.ts';
import { type Material, makeMaterial } from '../../../graph/resources/material.ts';
import { type Mesh, makeMesh } from '../../../graph/resources/mesh.ts';
import type { Shape } from './shape.ts';
import type { Item } from './tessellator.ts';

/** A shape that would be copied into meshes is given nodes of its own once the copies pass this many triangles. */
const MAX_COPIED = 4096;

/** How finely two items must lie alike: within 8 µm in metres, and in millimetres above the rounding of survey coordinates. */
const STEPS_A_UNIT = 2 ** 17;
const STEPS_AN_AXIS = 2 ** 26;

/** A mesh, and where the node that has it must be. */
export interface Body {
  readonly mesh: number;
  readonly worldFromMesh: Affine;
}

const inverse = (m: Affine): Affine => invertAffine(m) ?? IDENTITY;

/** `b` as seen from `a`. The translations cancel first, which keeps what is near exact far from the origin. */
export function relativeTo(a: Affine, b: Affine): number[] {
  const [basis, moved] = [Array.from(a), Array.from(b)];
  for (const at of [3, 7, 11]) [basis[at], moved[at]] = [0, b[at] - a[at]];
  return multiplyAffines(inverse(basis), moved);
}

/** Equal for lists of the same shapes that lie alike among themselves, wherever they are. */
function layoutOf(items: readonly Item[]): string {
  const first = items[0].worldFromShape;
  const steps = (value: number, i: number): number => Math.round(value * (i % 4 === 3 ? STEPS_A_UNIT : STEPS_AN_AXIS));
  return items
    .map(({ shape, worldFromShape }, i) => [shape.number, i > 0 ? relativeTo(first, worldFromShape).map(steps) : ''])
    .join(';');
}

/** The shapes that products repeat, in themselves or in differing company, too often to copy them. */
export function findOftenCopied(products: readonly (readonly Item[])[]): Set<Shape> {
  const layouts = new Set<string>();
  const copies = new Map<Shape, number>();
  const often = new Set<Shape>();
  for (const items of products) {
    if (items.length === 0 || layouts.size === layouts.add(layoutOf(items)).size) continue;
    for (const { shape } of items) {
      const before = copies.get(shape) ?? 0;
      copies.set(shape, before + 1);
      if (before * shape.indices.length > MAX_COPIED * 3) often.add(shape);
    }
  }
  return often;
}

export class Meshes {
  readonly geometries: Geometry[] = [];
  readonly materials: Material[] = [];
  readonly list: Mesh[] = [];
  /** By layout: where the first item lies in the meshes, which differ in their colours. */
  private readonly layouts = new Map<string, { meshFromFirst: Affine; known: Map<string, number> }>();
  private readonly materialOfColor = new Map<string, number>();

  /** The first product of a layout has its mesh in `frame`. The others are placed so that the same mesh fits. */
  bodyOf(items: readonly Item[], frame: Affine, plain: Color): Body {
    const key = layoutOf(items);
    const first = items[0].worldFromShape;
    const seen = this.layouts.get(key);
    const layout = seen ?? { meshFromFirst: relativeTo(frame, first), known: new Map<string, number>() };
    this.layouts.set(key, layout);
    const { meshFromFirst, known } = layout;
    const once = (name: string, make: () => number): number =>
      known.get(name) ?? (known.set(name, make()).get(name) as number);

    const materials = items.map(({ color }) => this.materialOf(color ?? plain));
    const mesh = once(`mesh ${materials}`, () => {
      const groups = new Map<number, number[]>(materials.map((material) => [material, []]));
      for (const [i, material] of materials.entries()) groups.get(material)?.push(i);
      const place = ({ shape, worldFromShape }: Item) => ({
        shape,
        meshFromShape: multiplyAffines(meshFromFirst, relativeTo(first, worldFromShape)),
      });
      const primitives = Array.from(groups, ([material, group]) => ({
        material,
        geometry: once(`geometry ${group}`, () => this.geometries.push(joined(group.map((i) => place(items[i])))) - 1),
      }));
      return this.list.push(makeMesh({ primitives })) - 1;
    });
    return { mesh, worldFromMesh: seen ? multiplyAffines(first, inverse(meshFromFirst)) : frame };
  }

  private materialOf(color: Color): number {
    const key = color.join();
    let material = this.materialOfColor.get(key);
    if (material === undefined) {
      const [r, g, b, alpha] = color.map((value) => Math.min(Math.max(value || 0, 0), 1));
      const baseColor = [...[r, g, b].map(linearFromSrgb), alpha];
      // Many tools write open shells, and faces that wind either way.
      const made = makeMaterial({
        baseColor,
        roughness: 0.8,
        alphaMode: alpha < 1 ? 'blend' : 'opaque',
        doubleSided: true,
      });
      material = this.materials.push(made) - 1;
      this.materialOfColor.set(key, material);
    }
    return material;
  }
}

function joined(parts: readonly { shape: Shape; meshFromShape: Affine }[]): Geometry {
  const positions = new Float64Array(parts.reduce((sum, { shape }) => sum + shape.positions.length, 0));
  const indices = new Uint32Array(parts.reduce((sum, { shape }) => sum + shape.indices.length, 0));
  let [to, corner] = [0, 0];
  for (const { shape, meshFromShape: m } of parts) {
    const [base, from] = [to / 3, shape.positions];
    for (let i = 0; i < from.length; i += 3) {
      for (let row = 0; row < 12; row += 4)
        positions[to++] = m[row] * from[i] + m[row + 1] * from[i + 1] + m[row + 2] * from[i + 2] + m[row + 3];
    }
    const turn = mirrors(m) ? 1 : 0;
    for (let i = 0; i < shape.indices.length; i += 3) {
      indices[corner++] = base + shape.indices[i];
      indices[corner++] = base + shape.indices[i + 1 + turn];
      indices[corner++] = base + shape.indices[i + 2 - turn];
    }
  }
  return makeGeometry({ positions, indices });
}
