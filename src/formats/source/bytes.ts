/** The content of a file. */
export type FileBytes = ArrayBuffer | ArrayBufferView | Blob;

/** A plain view of the value's bytes, or null if it holds none. Tags are compared, as they hold across realms. */
export async function viewBytes(value: unknown): Promise<Uint8Array | null> {
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (tag === 'Blob' || tag === 'File') return new Uint8Array(await (value as Blob).arrayBuffer());
  const isView = ArrayBuffer.isView(value);
  if (!isView && tag !== 'ArrayBuffer' && tag !== 'SharedArrayBuffer') return null;
  // A transferred buffer is empty, and cannot be viewed.
  if ((value as ArrayBuffer).byteLength === 0) return new Uint8Array();
  return isView
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value as ArrayBuffer);
}
