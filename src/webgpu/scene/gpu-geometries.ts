import { quote } from '../../base/errors.ts';
import type { Geometry } from '../../graph/resources/geometry.ts';
import { BufferUsage } from '../device/flags.ts';
import type { GpuContext } from '../device/gpu-context.ts';

/** An attribute's index here is its vertex buffer, its shader location and its bit in a mask. */
export const ATTRIBUTES = [
  { name: 'positions', format: 'float32x3', bytes: 12 },
  { name: 'normals', format: 'float32x3', bytes: 12 },
  { name: 'colors', format: 'float32x4', bytes: 16 },
  { name: 'uvs', format: 'float32x2', bytes: 8 },
  { name: 'uvs1', format: 'float32x2', bytes: 8 },
] as const;

export const AttributeBit = { POSITIONS: 1, NORMALS: 2, COLORS: 4, UVS: 8, UVS1: 16 } as const;

export interface GpuGeometry {
  /** The attributes one after another, then the indices. */
  readonly buffer: GPUBuffer;
  /** The `AttributeBit`s of those that are there. */
  readonly attributes: number;
  readonly attributeOffsets: readonly number[];
  readonly indexFormat: GPUIndexFormat | null;
  readonly indexOffset: number;
  /** Indices, or vertices where there are none. */
  readonly cornerCount: number;
}

/** The geometries of a scene that have been drawn. */
export class GpuGeometries {
  private readonly gpu: GpuContext;
  private readonly resident = new Map<object, GpuGeometry>();

  constructor(gpu: GpuContext) {
    this.gpu = gpu;
  }

  get(geometry: Geometry): GpuGeometry {
    return this.resident.get(geometry) ?? this.upload(geometry);
  }

  release(value: object): void {
    this.gpu.free(this.resident.get(value)?.buffer ?? null);
    this.resident.delete(value);
  }

  dispose(): void {
    for (const geometry of this.resident.keys()) this.release(geometry);
  }

  private upload(geometry: Geometry): GpuGeometry {
    const { indices } = geometry;
    const sections = [...ATTRIBUTES.map(({ name }) => geometry[name]), indices && padded(indices)];
    const offsets = [0];
    for (const [i, section] of sections.entries()) offsets.push(offsets[i] + (section?.byteLength ?? 0));

    const usage = BufferUsage.VERTEX | BufferUsage.INDEX;
    const buffer = this.gpu.createBuffer(`geometry ${quote(geometry.name)}`, offsets[sections.length], usage);
    for (const [i, section] of sections.entries()) if (section) this.gpu.write(buffer, offsets[i], section);

    const uploaded: GpuGeometry = {
      buffer,
      attributes: ATTRIBUTES.reduce((mask, { name }, i) => (geometry[name] ? mask | (1 << i) : mask), 0),
      attributeOffsets: offsets,
      indexFormat: indices && (indices.BYTES_PER_ELEMENT === 2 ? 'uint16' : 'uint32'),
      indexOffset: offsets[ATTRIBUTES.length],
      cornerCount: indices?.length ?? geometry.vertexCount,
    };
    this.resident.set(geometry, uploaded);
    return uploaded;
  }
}

/** WebGPU copies whole 32-bit words. */
function padded(indices: Uint16Array | Uint32Array): Uint16Array | Uint32Array {
  if (indices.byteLength % 4 === 0) return indices;
  const even = new Uint16Array(indices.length + 1);
  even.set(indices);
  return even;
}
