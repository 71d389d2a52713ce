// A GLB file, all in little-endian 32-bit words:
//
//   | "glTF" | version | file length |  length | "JSON" | text…  |  length | "BIN\0" | bytes…  | other chunks…
import { quote } from '../../base/errors.ts';
import { type Report, retell } from '../report.ts';
import type { Fields } from './json.ts';

const MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;

/** V8 makes no longer string. */
const MAX_JSON_BYTES = 2 ** 29 - 24;

export interface Container {
  readonly json: Fields;
  /** A GLB file's own buffer. */
  readonly binary: Uint8Array | null;
}

export function readContainer(bytes: Uint8Array, report: Report): Container {
  const refuse = (message: string) => report.error('INVALID_FILE', '', message);
  if (bytes.length === 0) throw refuse('the file is empty');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (at: number) => view.getUint32(at, true);
  if (bytes.length < 4 || word(0) !== MAGIC) return { json: parseJson(bytes, report), binary: null };

  if (bytes.length < HEADER_BYTES) throw refuse('the file is truncated inside its GLB header');
  if (word(4) !== 2) throw report.error('UNSUPPORTED', '', `GLB version ${word(4)} is not read; export as glTF 2.0`);
  if (word(8) > bytes.length) throw refuse(`the file is truncated: it has ${bytes.length} of its ${word(8)} bytes`);

  let text: Uint8Array | null = null;
  let binary: Uint8Array | null = null;
  for (let at = HEADER_BYTES; !binary && at + CHUNK_HEADER_BYTES <= word(8); ) {
    const start = at + CHUNK_HEADER_BYTES;
    const end = start + word(at);
    if (end > bytes.length) throw refuse(`the GLB chunk at byte ${at} runs past the end of the file`);
    if (!text && word(at + 4) !== JSON_CHUNK) break;
    if (!text) text = bytes.subarray(start, end);
    else if (word(at + 4) === BINARY_CHUNK) binary = bytes.subarray(start, end);
    at = end;
  }
  if (!text) throw refuse('the GLB file does not begin with a JSON chunk');
  return { json: parseJson(text, report), binary };
}

function parseJson(bytes: Uint8Array, report: Report): Fields {
  if (bytes.length > MAX_JSON_BYTES) {
    throw report.error('LIMIT_EXCEEDED', '', 'the JSON is over 512 MiB; keep the data in a .glb or in .bin files');
  }
  const text = decodeText(bytes, report);
  if (!/^\s*\{/.test(text)) {
    const message = `neither glTF's JSON nor a GLB file: it begins with ${quote(text.slice(0, 24))}`;
    throw report.error('INVALID_FILE', '', message);
  }
  // Some writers pad the JSON chunk with zeros in place of spaces.
  let end = text.length;
  while (text.charCodeAt(end - 1) === 0) end--;
  try {
    return parseLeniently(text.slice(0, end));
  } catch (error) {
    const reason = retell((error as Error).message);
    throw report.error('INVALID_FILE', '', `the JSON is malformed or truncated: ${reason}`, error);
  }
}

/**
 * Python writes NaN and Infinity bare, often into bounds and extras, which matter to nobody. They become text, so
 * that they are refused only where a number is needed. An infinite far plane or range is glTF's default.
 */
function parseLeniently(text: string): Fields {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
    const tokens = /("(?:zfar|range)"\s*:)\s*Infinity|"[^"\\]*(?:\\.[^"\\]*)*"?|(NaN|-?Infinity)/g;
    return JSON.parse(text.replace(tokens, (all, key, word) => (key ? `${key}null` : word ? `"${word}"` : all)));
  }
}

/** A decoder drops the byte-order mark. Windows tools save UTF-16, and older exporters their own code page. */
function decodeText(given: Uint8Array, report: Report): string {
  // Browsers decode nothing from shared memory.
  const bytes = given.buffer instanceof ArrayBuffer ? given : new Uint8Array(given);
  const mark = (bytes[0] << 8) | bytes[1];
  if (mark === 0xfffe || mark === 0x7b00) return new TextDecoder('utf-16le').decode(bytes);
  if (mark === 0xfeff || mark === 0x007b) return new TextDecoder('utf-16be').decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    report.warn('', 'the text is not UTF-8 and was read as Windows-1252, so names may be wrong');
    return new TextDecoder('windows-1252').decode(bytes);
  }
}
