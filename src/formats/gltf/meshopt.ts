// EXT_meshopt_compression, and its successor KHR_meshopt_compression.
import type { Meshopt } from '../../codecs/meshopt.ts';
import type { JsonObject } from './json.ts';

export const MESHOPT_EXTENSIONS = ['KHR_meshopt_compression', 'EXT_meshopt_compression'];

/** How a buffer view is compressed. */
export interface MeshoptStream {
  readonly json: JsonObject;
  readonly count: number;
  readonly stride: number;
  readonly mode: string;
  readonly filter: string;
}

// The decoder trusts its caller on these.
const inWords = (stride: number) => stride > 0 && stride <= 256 && stride % 4 === 0;
const ofIndices = (stride: number) => stride === 2 || stride === 4;
const ofVectors = (stride: number) => stride === 4 || stride === 8;
const MODES = { ATTRIBUTES: inWords, TRIANGLES: ofIndices, INDICES: ofIndices };
const FILTERS = {
  NONE: () => true,
  OCTAHEDRAL: ofVectors,
  COLOR: ofVectors,
  QUATERNION: (stride: number) => stride === 8,
  EXPONENTIAL: inWords,
};

/** `length` is that of the view, once decoded. */
export function planMeshopt(json: JsonObject, length: number): MeshoptStream {
  const count = json.whole('count');
  const stride = json.whole('byteStride');
  const fits = [json.choice('mode', MODES), json.choice('filter', FILTERS, 'NONE')].every((allows) => allows(stride));
  const mode = json.string('mode').trim().toUpperCase();
  const filter = json.string('filter', 'NONE').trim().toUpperCase();
  if (!fits) throw json.mismatch('byteStride', `one that the mode ${mode} and the filter ${filter} allow`, stride);
  if (mode !== 'ATTRIBUTES' && filter !== 'NONE') throw json.mismatch('filter', 'NONE for indices', filter);
  if (mode === 'TRIANGLES' && count % 3 !== 0) throw json.mismatch('count', 'a multiple of 3', count);
  if (count * stride < length) throw json.error('', `decodes to ${count * stride} bytes, but the view has ${length}`);
  return { json, count, stride, mode, filter };
}

export function decodeMeshopt(decoder: Meshopt, stream: MeshoptStream, bytes: Uint8Array): Uint8Array {
  const { json, count, stride, mode, filter } = stream;
  try {
    const decoded = new Uint8Array(count * stride);
    decoder.decodeGltfBuffer(decoded, count, stride, bytes, mode, filter);
    return decoded;
  } catch (error) {
    throw json.error('', `the compressed data cannot be decoded: ${(error as Error).message}`, 'INVALID_FILE', error);
  }
}
