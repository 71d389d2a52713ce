// Which tiles of some levels of an implicit tileset exist. A file is JSON, or in little-endian:
//
//   | "subt" | version: 32 bits | JSON length: 64 bits | binary length: 64 bits | JSON | binary |
import type { JsonObject } from '../../formats/gltf/json.ts';
import type { Report } from '../../formats/report.ts';
import { magicOf, parseObject } from '../content/file-parts.ts';

const HEADER_BYTES = 24;

export interface SubtreeShape {
  /** 4 or 8. */
  readonly branching: number;
  readonly levels: number;
  /** How many contents a tile may have. */
  readonly contents: number;
}

/** All, none, or a bit for each: level by level, and within a level in Morton order. */
export type Availability = boolean | Uint8Array;

export interface Subtree {
  readonly tiles: Availability;
  /** For each of a tile's contents. */
  readonly contents: readonly Availability[];
  /** The subtrees that start one level below the last. */
  readonly subtrees: Availability;
}

export const isAvailable = (availability: Availability | undefined, index: number): boolean =>
  typeof availability === 'object' ? ((availability[index >>> 3] >> (index & 7)) & 1) === 1 : availability === true;

/** How many tiles the first levels hold. */
export const tilesAbove = (branching: number, level: number): number => (branching ** level - 1) / (branching - 1);

export async function readSubtree(
  file: Uint8Array,
  { branching, levels, contents: contentCount }: SubtreeShape,
  report: Report,
  read: (uri: string) => Promise<Uint8Array>,
): Promise<Subtree> {
  const { text, binary } = split(file, report);
  const json = parseObject(text, report, '');
  const readAvailability = async (entry: JsonObject, count: number): Promise<Availability> => {
    if (!entry.has('bitstream')) return entry.choice('constant', { 0: false, 1: true });
    const view = entry.follow('bitstream', json.list('bufferViews'));
    const buffer = view.follow('buffer', json.list('buffers'));
    const bytes = buffer.has('uri') ? await read(buffer.string('uri')) : binary;
    const start = view.whole('byteOffset', 0);
    const length = Math.ceil(count / 8);
    if (view.whole('byteLength') < length) throw view.error('byteLength', `is too small for ${count} bits`);
    if (start + length > bytes.length) throw view.error('', 'runs past the end of its buffer');
    return new Uint8Array(bytes.subarray(start, start + length));
  };
  const tileCount = tilesAbove(branching, levels);
  const contentEntries = json.list('contentAvailability').objects().slice(0, contentCount);
  const [tiles, subtrees, ...contents] = await Promise.all([
    readAvailability(json.object('tileAvailability'), tileCount),
    readAvailability(json.object('childSubtreeAvailability'), branching ** levels),
    ...contentEntries.map((entry) => readAvailability(entry, tileCount)),
  ]);
  return { tiles, contents, subtrees };
}

function split(file: Uint8Array, report: Report): { text: Uint8Array; binary: Uint8Array } {
  if (magicOf(file) !== 'subt') return { text: file, binary: new Uint8Array() };
  const truncated = () => report.error('INVALID_FILE', '', 'the subtree is truncated');
  if (file.length < HEADER_BYTES) throw truncated();
  const view = new DataView(file.buffer, file.byteOffset, HEADER_BYTES);
  const version = view.getUint32(4, true);
  if (version !== 1) throw report.error('UNSUPPORTED', '', `subtree version ${version} is not read`);
  const binaryAt = HEADER_BYTES + Number(view.getBigUint64(8, true));
  const end = binaryAt + Number(view.getBigUint64(16, true));
  if (end > file.length) throw truncated();
  return { text: file.subarray(HEADER_BYTES, binaryAt), binary: file.subarray(binaryAt, end) };
}
