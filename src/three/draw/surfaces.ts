import { type Material, MeshBasicMaterial, type Object3D } from 'three';
import type { Color, Vec3 } from '../../base/vectors.ts';
import { type Drawable, NO_OFFSET, unreadyResource } from '../../graph/drawable.ts';
import type { Graph } from '../../graph/graph.ts';
import type { Mesh } from '../../graph/resources/mesh.ts';
import type { NodeBulk } from '../../scene/bulk/node-bulk.ts';
import { ThreeGeometries } from '../convert/geometries.ts';
import { ThreeMaterials } from '../convert/materials.ts';
import { PLAIN_TRAITS, type Shape, sourceMaterials, sourceShapes, sourceTraits, type Traits } from '../sources.ts';
import { Ghosts } from './ghosts.ts';

/** One primitive of a drawable, in three.js's terms. */
export interface Surface extends Shape {
  readonly material: Material;
  /** Whether the material is the user's. */
  readonly isAdopted: boolean;
  readonly traits: Traits;
  /** Of an instance set's mesh; else 0. */
  readonly level: number;
  readonly layers: number;
  readonly renderOrder: number;
  readonly castShadow: boolean;
  /** A highlight or a ghost, which the node's own colour leaves alone. */
  readonly isCoat: boolean;
}

/** Data layers, and rows in a user's GPU buffer, are not drawn. */
export function drawsRows({ bulk }: Drawable): boolean {
  const rows = (bulk as NodeBulk | null)?.rows;
  return rows !== undefined && rows.type === undefined && !rows.gpuRows;
}

/** Finds the three.js geometries and materials of a scene's drawables, and makes those that were not adopted. */
export class Surfaces {
  readonly geometries: ThreeGeometries;
  readonly materials: ThreeMaterials;
  private readonly ghosts = new Ghosts();
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
    this.geometries = new ThreeGeometries(graph.library);
    this.materials = new ThreeMaterials(graph.library);
  }

  of(drawable: Drawable, asGhost: boolean): Surface[] {
    // Rows choose their levels by the tile, so their node's batch has them all.
    const levels = !drawable.bulk ? [drawable] : drawsRows(drawable) ? [drawable, ...drawable.levels] : [];
    const solid = levels.flatMap((each, level) => this.solidOf(each, level, drawable.bulk ? NO_OFFSET : each.anchor));
    return asGhost ? solid.flatMap((surface) => this.ghosts.of(surface)) : solid;
  }

  dispose(): void {
    this.geometries.dispose();
    this.materials.dispose();
    this.ghosts.dispose();
  }

  private solidOf({ parts, renderer }: Drawable, level: number, anchor: Readonly<Vec3>): Surface[] {
    const traits = sourceTraits.get(this.graph.library.meshes.resource(renderer.mesh).value as Mesh) ?? PLAIN_TRAITS;
    return parts.flatMap((part) => {
      const [geometry, value] = [part.geometry.value, part.material?.value];
      if (!geometry?.bounds || unreadyResource(part)) return [];
      const isSourced = sourceShapes.has(geometry) && anchor.every((offset) => offset === 0);
      const shape = isSourced ? (sourceShapes.get(geometry) as Shape) : this.geometries.get(geometry, anchor);
      const source = value && sourceMaterials.get(value);
      // In three.js everything can cast a shadow; in helio, only triangles that do not blend.
      const canCast = Boolean(source) || (shape.kind === 'Mesh' && value?.alphaMode !== 'blend');
      return {
        ...shape,
        material: source ?? this.materials.get(part.material, shape),
        isAdopted: Boolean(source),
        traits,
        level,
        layers: renderer.layers | 0,
        renderOrder: renderer.renderOrder + traits.extraOrder,
        castShadow: renderer.castShadow && canCast,
        isCoat: false,
      };
    });
  }
}

/** The caller disposes of its material. */
export function coatOf(surface: Surface, [r, g, b, opacity]: Color): Surface {
  const { side } = surface.material;
  // Two programs need not round a vertex alike, so the coat is drawn a step nearer.
  const offset = { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -1 };
  const material = new MeshBasicMaterial({ ...offset, side, opacity, transparent: true, depthWrite: false });
  material.color.setRGB(r, g, b);
  material.forceSinglePass = true;
  return { ...surface, material, castShadow: false, isCoat: true };
}

/** The surface in plain white, to take a colour in place of its own. The caller disposes of its material. */
export function primed(surface: Surface): Surface {
  const material = copyOf(surface.material) as MeshBasicMaterial;
  material.color?.setScalar(1);
  if (material.map) material.map = null;
  material.vertexColors = false;
  material.visible ||= !surface.isAdopted;
  return { ...surface, material };
}

/** `clone` leaves out the functions that a user has set. */
export function copyOf<T extends Material>(material: T): T {
  const { onBeforeCompile, customProgramCacheKey, onBeforeRender } = material;
  return Object.assign(material.clone(), { onBeforeCompile, customProgramCacheKey, onBeforeRender });
}

export function sameSurface(a: Surface, b: Surface): boolean {
  return (Object.keys(a) as (keyof Surface)[]).every((name) => a[name] === b[name]);
}

/** With a list of materials, three.js draws the groups whose material is in it. */
export function materialsFor({ materialIndex }: Shape, material: Material): Material | Material[] {
  return materialIndex === null ? material : Object.assign([], { [materialIndex]: material });
}

const ignoreRay = (): void => {};

/** Makes an object draw as the surface says, wherever its `matrixWorld` is put. */
export function outfit<T extends Object3D>(object: T, surface: Surface, onBeforeRender: Object3D['onBeforeRender']): T {
  const { traits } = surface;
  object.matrixAutoUpdate = object.matrixWorldAutoUpdate = object.frustumCulled = false;
  object.layers.mask = surface.layers;
  object.renderOrder = surface.renderOrder;
  object.castShadow = surface.castShadow;
  object.receiveShadow = traits.receiveShadow;
  object.customDepthMaterial = traits.customDepthMaterial;
  object.customDistanceMaterial = traits.customDistanceMaterial;
  object.onBeforeRender = onBeforeRender;
  object.raycast = ignoreRay;
  return object;
}
