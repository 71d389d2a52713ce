// The start of a KTX 2.0 file, in little-endian 32-bit words after the identifier:
//
//   | identifier (12 bytes) | vkFormat | typeSize | width | height | depth | layers | faces | levels | scheme | …
import { instancesOf } from './start-codec.ts';

export const KTX2 = 'image/ktx2';

const IDENTIFIER_BYTES = 12;
const HEADER_BYTES = 80;
/** After the header, each level has three 64-bit words: its offset, its length, and its length once inflated. */
const LEVEL_BYTES = 24;
/** The scheme of plain UASTC, which takes 16 bytes for each block of 4 × 4. */
const UNCOMPRESSED = 0;

interface NativeFile {
  isValid(): boolean;
  isHDR(): boolean;
  startTranscoding(): number;
  getImageTranscodedSizeInBytes(level: number, layer: number, face: number, format: number): number;
  transcodeImage(
    out: Uint8Array,
    level: number,
    layer: number,
    face: number,
    format: number,
    alphaAsOpaque: number,
    channel0: number,
    channel1: number,
  ): number;
  close(): void;
  delete(): void;
}

interface Basis {
  initializeBasis(): void;
  readonly KTX2File: new (bytes: Uint8Array) => NativeFile;
}

/** Basis Universal's numbers for what it transcodes to. All but `rgba8` take 16 bytes for a block of 4 × 4. */
const TARGETS = { bc7: 6, astc: 10, etc2: 1, rgba8: 13 };
export type Ktx2Target = keyof typeof TARGETS;

export interface Ktx2Header {
  readonly width: number;
  readonly height: number;
  readonly levelCount: number;
}

/** Throws an `Error` unless the file is one flat image in Basis Universal's formats, which is all that glTF allows. */
export function readKtx2Header(bytes: Uint8Array): Ktx2Header {
  if (bytes.length < HEADER_BYTES) throw new Error('is a truncated KTX2 file');
  const view = new DataView(bytes.buffer, bytes.byteOffset + IDENTIFIER_BYTES);
  const [format, , width, height, depth, layers, faces, levels, scheme] = Array.from({ length: 9 }, (_, i) =>
    view.getUint32(i * 4, true),
  );
  if (format !== 0) throw new Error('is a KTX2 file without Basis Universal compression');
  if (width === 0 || height === 0 || depth > 0 || layers > 1 || faces !== 1) {
    throw new Error('is a KTX2 file that does not hold one flat image');
  }
  // Basis makes room for what a level claims to inflate to before it looks at the data.
  const mostBytes = BigInt(Math.ceil(width / 4) * Math.ceil(height / 4)) * 16n;
  for (let at = HEADER_BYTES; at < HEADER_BYTES + (levels || 1) * LEVEL_BYTES; at += LEVEL_BYTES) {
    if (at + LEVEL_BYTES > bytes.length) throw new Error('is a truncated KTX2 file');
    const [start, stored, inflated] = [0, 8, 16].map((field) => view.getBigUint64(at + field - IDENTIFIER_BYTES, true));
    const isShort = at === HEADER_BYTES && scheme === UNCOMPRESSED && stored < mostBytes;
    if (isShort || start + stored > bytes.length) throw new Error('is a truncated KTX2 file');
    if (inflated > mostBytes) throw new Error('is a KTX2 file with a level that is larger than its image');
  }
  return { width, height, levelCount: Math.min(levels || 1, 32 - Math.clz32(Math.max(width, height))) };
}

const newBasis = /* @__PURE__ */ instancesOf<Basis>('Basis Universal', () => import('./basis.generated.js'));
/** WebAssembly memory never shrinks, so the instance is left to be collected between bursts of textures. */
let shared: WeakRef<Promise<Basis>> | undefined;

function startBasis(): Promise<Basis> {
  const started =
    shared?.deref() ??
    newBasis().then((basis) => {
      basis.initializeBasis();
      return basis;
    });
  shared = new WeakRef(started);
  return started;
}

/** The mipmap levels from `first` up to `end`, with straight alpha and rows from the top. */
export async function transcodeKtx2(
  bytes: Uint8Array,
  target: Ktx2Target,
  first: number,
  end: number,
): Promise<Uint8Array[]> {
  // Basis calls the constructor of what it is given, which for Node's Buffer is deprecated.
  const file = new (await startBasis()).KTX2File(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
  try {
    if (!file.isValid() || file.isHDR() || !file.startTranscoding()) throw new Error('it is not ETC1S or UASTC data');
    return Array.from({ length: end - first }, (_, i) => {
      const level = new Uint8Array(file.getImageTranscodedSizeInBytes(first + i, 0, 0, TARGETS[target]));
      if (file.transcodeImage(level, first + i, 0, 0, TARGETS[target], 0, -1, -1)) return level;
      throw new Error(`level ${first + i} is damaged`);
    });
  } finally {
    file.close();
    file.delete();
  }
}
