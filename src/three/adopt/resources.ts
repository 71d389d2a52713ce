import { type BufferGeometry, type Color, FrontSide, type Material, type Mesh, type MeshStandardMaterial } from 'three';
import { clamp } from '../../base/clamp.ts';
import { invalid } from '../../base/errors.ts';
import type { GeometryHandle, MaterialHandle, MeshHandle } from '../../base/handles.ts';
import type { MeshRendererOptions } from '../../graph/components/mesh-renderer.ts';
import { boundsAround, type Geometry, makeGeometry } from '../../graph/resources/geometry.ts';
import type { Library } from '../../graph/resources/library.ts';
import type { Scene } from '../../scene/scene.ts';
import { type Kind, sourceMaterials, sourceShapes, sourceTraits } from '../sources.ts';

const TOPOLOGIES = { Mesh: 'triangles', LineSegments: 'lines', Line: 'lines', Points: 'points' } as const;
const CORNERS = { Mesh: 3, LineSegments: 2, Line: 1, Points: 1 };

/** A `BufferGeometry` as it was when it was read. */
interface Reading {
  readonly stamp: string;
  /** Its positions, which all its shapes share. */
  readonly vertices: Geometry;
  /** By kind and material index. */
  readonly handles: Map<string, GeometryHandle>;
}

/**
 * Makes a resource that stands for each three.js geometry and material. The scene gets what its queries need, which is
 * positions and sides; three.js goes on drawing its own objects.
 */
export class AdoptedResources {
  private readonly readings = new WeakMap<BufferGeometry, Reading>();
  private readonly materials = new WeakMap<Material, MaterialHandle>();
  private readonly meshes = new Map<string, MeshHandle>();
  private readonly scene: Scene;
  private readonly library: Library;

  constructor(scene: Scene) {
    this.scene = scene;
    this.library = scene.stages.graph.library;
  }

  /** Throws a `HelioError` if the geometry holds what is no number, or an index of no vertex. */
  rendererOf(object: Mesh, kind: Kind, groupOrder: number): MeshRendererOptions {
    const { geometry, material, receiveShadow, customDepthMaterial, customDistanceMaterial } = object;
    const indices = Array.isArray(material)
      ? [...new Set(geometry.groups.map(({ materialIndex = 0 }) => materialIndex))].filter((index) => material[index])
      : [null];
    const primitives = indices.map((index) => ({
      geometry: this.geometryOf(geometry, kind, index),
      material: this.materialOf(index === null ? (material as Material) : (material as Material[])[index]),
    }));
    const fits = Number.isInteger(object.renderOrder) && Math.abs(object.renderOrder) < 32768;
    const extraOrder = fits ? 0 : object.renderOrder;
    const parts = primitives.map((primitive) => `${primitive.geometry}:${primitive.material}`);
    const key = `${parts} ${receiveShadow} ${groupOrder} ${extraOrder} ${customDepthMaterial?.uuid} ${customDistanceMaterial?.uuid}`;
    let mesh = this.meshes.get(key);
    if (mesh === undefined || !this.scene.meshes.has(mesh)) {
      mesh = this.scene.meshes.create({ name: geometry.name, primitives });
      const traits = { receiveShadow, groupOrder, extraOrder, customDepthMaterial, customDistanceMaterial };
      sourceTraits.set(this.scene.meshes.get(mesh), traits);
      this.meshes.set(key, mesh);
    }
    const renderOrder = fits ? object.renderOrder : 0;
    return { mesh, layers: object.layers.mask, castShadow: Boolean(object.castShadow), renderOrder };
  }

  private geometryOf(geometry: BufferGeometry, kind: Kind, materialIndex: number | null): GeometryHandle {
    const stamp = stampOf(geometry);
    let reading = this.readings.get(geometry);
    if (reading?.stamp !== stamp) {
      const old = reading?.handles ?? new Map<string, GeometryHandle>();
      reading = { stamp, vertices: readVertices(geometry), handles: old };
      for (const [name, handle] of old) {
        const [oldKind, index] = JSON.parse(name);
        if (this.scene.geometries.has(handle))
          this.library.geometries.replace(handle, cut(geometry, reading.vertices, oldKind, index));
      }
      this.readings.set(geometry, reading);
    }
    const name = JSON.stringify([kind, materialIndex]);
    let handle = reading.handles.get(name);
    if (handle === undefined || !this.scene.geometries.has(handle)) {
      handle = this.library.geometries.adopt(cut(geometry, reading.vertices, kind, materialIndex));
      reading.handles.set(name, handle);
    }
    return handle;
  }

  private materialOf(material: Material): MaterialHandle {
    let handle = this.materials.get(material);
    if (handle === undefined || !this.scene.materials.has(handle)) {
      const { color, metalness = 0, roughness = 1 } = material as MeshStandardMaterial;
      const unit = (value: number) => clamp(value || 0, 0, 1);
      handle = this.scene.materials.create({
        name: `${material.name}`,
        baseColor: [...((color as Color | undefined)?.toArray?.() ?? [1, 1, 1]), material.opacity].map(unit),
        metallic: unit(metalness),
        roughness: unit(roughness),
        alphaMode: material.transparent ? 'blend' : 'opaque',
        doubleSided: material.side !== FrontSide,
        unlit: 'isMeshBasicMaterial' in material,
      });
      sourceMaterials.set(this.scene.materials.get(handle), material);
      this.materials.set(material, handle);
    }
    return handle;
  }
}

/** Changes with all that is read of a geometry. */
function stampOf({ attributes: { position }, index, drawRange, groups }: BufferGeometry): string {
  const buffer = 'data' in position ? position.data : position;
  const id = 'uuid' in buffer ? buffer.uuid : buffer.id;
  return `${id} ${buffer.version} ${index?.id} ${index?.version} ${drawRange.start} ${drawRange.count} ${groups.length}`;
}

function readVertices({ attributes: { position }, name }: BufferGeometry): Geometry {
  const positions = new Float32Array(position.count * 3);
  for (let vertex = 0; vertex < position.count; vertex++) {
    for (let axis = 0; axis < 3; axis++) positions[vertex * 3 + axis] = position.getComponent(vertex, axis);
  }
  // The origin is given, so that it stays where three.js has it.
  return makeGeometry({ name: `${name}`, topology: 'points', positions, origin: [0, 0, 0] });
}

/** What three.js draws of a geometry for one material. */
function cut(geometry: BufferGeometry, vertices: Geometry, kind: Kind, materialIndex: number | null): Geometry {
  const { index, drawRange, groups } = geometry;
  const { vertexCount, positions, origin } = vertices;
  const total = index?.count ?? vertexCount;
  const ranges =
    materialIndex === null ? [drawRange] : groups.filter((group) => (group.materialIndex ?? 0) === materialIndex);
  const spans = ranges.map(({ start, count }) => {
    const first = Math.max(start, drawRange.start, 0);
    const length = Math.max(Math.min(start + count, drawRange.start + drawRange.count, total) - first, 0);
    return { first, length: kind === 'Line' ? Math.max(length - 1, 0) * 2 : length - (length % CORNERS[kind]) };
  });
  const length = spans.reduce((sum, span) => sum + span.length, 0);
  const isWhole = !index && kind !== 'Line' && spans.length === 1 && length === total;
  const indices = isWhole ? null : new (vertexCount <= 0xffff ? Uint16Array : Uint32Array)(length);
  let at = 0;
  for (const { first, length } of spans) {
    for (let i = 0; indices && i < length; i++) {
      const corner = first + (kind === 'Line' ? (i + 1) >> 1 : i);
      const vertex = index ? index.getX(corner) : corner;
      if (!(vertex < vertexCount)) throw invalid(`index ${corner}`, `one of the ${vertexCount} vertices`, vertex);
      indices[at++] = vertex;
    }
  }
  const bounds = boundsAround(positions, indices, origin);
  const value = Object.freeze({ ...vertices, topology: TOPOLOGIES[kind], indices, bounds });
  sourceShapes.set(value, { geometry, kind, materialIndex });
  return value;
}
