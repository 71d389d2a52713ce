/** One of the types of number that accessors hold. */
export interface Component {
  readonly array: {
    readonly name: string;
    readonly BYTES_PER_ELEMENT: number;
    new (buffer: ArrayBufferLike, byteOffset: number, length: number): ArrayLike<number>;
  };
  /** The integer that stands for 1 when normalised; 0 for floats. */
  readonly unit: number;
}

export const UINT32: Component = { array: Uint32Array, unit: 4294967295 };

export const UNSIGNED: Readonly<Record<number, Component>> = {
  5121: { array: Uint8Array, unit: 255 },
  5123: { array: Uint16Array, unit: 65535 },
  5125: UINT32,
};

export const COMPONENTS: Readonly<Record<number, Component>> = {
  5120: { array: Int8Array, unit: 127 },
  5121: UNSIGNED[5121],
  5122: { array: Int16Array, unit: 32767 },
  5123: UNSIGNED[5123],
  5125: UINT32,
  5126: { array: Float32Array, unit: 0 },
};
