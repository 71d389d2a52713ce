import { instancesOf } from './start-codec.ts';

interface Native {
  readonly ptr: number;
}

interface NativeMesh extends Native {
  num_points(): number;
  num_faces(): number;
}

interface NativeAttribute extends Native {
  num_components(): number;
}

interface NativeDecoder extends Native {
  DecodeArrayToMesh(bytes: Int8Array, length: number, mesh: NativeMesh): { ok(): boolean; error_msg(): string };
  GetAttributeByUniqueId(mesh: NativeMesh, id: number): NativeAttribute;
  GetTrianglesUInt32Array(mesh: NativeMesh, size: number, at: number): boolean;
  GetAttributeDataArrayForAllPoints(
    mesh: NativeMesh,
    attribute: NativeAttribute,
    type: number,
    size: number,
    at: number,
  ): boolean;
}

export type DracoType = 'DT_INT8' | 'DT_UINT8' | 'DT_INT16' | 'DT_UINT16' | 'DT_UINT32' | 'DT_FLOAT32';

export interface Draco extends Readonly<Record<DracoType, number>> {
  readonly HEAPU8: Uint8Array;
  readonly Decoder: new () => NativeDecoder;
  readonly Mesh: new () => NativeMesh;
  _malloc(size: number): number;
  _free(at: number): void;
  destroy(object: Native): void;
}

/** A decoded mesh. Its methods throw an `Error` for what it lacks. */
export interface DracoMesh {
  readonly vertexCount: number;
  readonly indexCount: number;
  /** The bytes of 32-bit indices. */
  indices(): Uint8Array;
  /** The bytes of `width` numbers a vertex, each of `size` bytes, with no gaps. */
  attribute(id: number, type: DracoType, width: number, size: number): Uint8Array;
}

/** WebAssembly memory never shrinks, so each load takes an instance of its own and drops it. */
export const startDraco = /* @__PURE__ */ instancesOf<Draco>('Draco', () => import('./draco.generated.js'));

/** Decodes a mesh for the time of `use`. Throws an `Error` if the bytes are not one. */
export function withDracoMesh(draco: Draco, bytes: Uint8Array, use: (mesh: DracoMesh) => void): void {
  const decoder = new draco.Decoder();
  const mesh = new draco.Mesh();
  const copyOut = (size: number, fill: (at: number) => boolean): Uint8Array => {
    const at = draco._malloc(size) >>> 0;
    try {
      if (at === 0 || !fill(at)) throw new Error('its numbers do not fit the accessor');
      return draco.HEAPU8.slice(at, at + size);
    } finally {
      draco._free(at);
    }
  };
  try {
    const status = decoder.DecodeArrayToMesh(
      new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length),
      bytes.length,
      mesh,
    );
    if (!status.ok()) throw new Error(status.error_msg());
    const vertexCount = mesh.num_points();
    const indexCount = 3 * mesh.num_faces();
    use({
      vertexCount,
      indexCount,
      indices: () => copyOut(indexCount * 4, (at) => decoder.GetTrianglesUInt32Array(mesh, indexCount * 4, at)),
      attribute(id, type, width, size) {
        const found = decoder.GetAttributeByUniqueId(mesh, id);
        if (found.ptr === 0) throw new Error(`it has no attribute ${id}`);
        if (found.num_components() !== width) {
          throw new Error(`attribute ${id} has ${found.num_components()} numbers a vertex, not ${width}`);
        }
        const total = vertexCount * width * size;
        return copyOut(total, (at) => decoder.GetAttributeDataArrayForAllPoints(mesh, found, draco[type], total, at));
      },
    });
  } finally {
    draco.destroy(mesh);
    draco.destroy(decoder);
  }
}
