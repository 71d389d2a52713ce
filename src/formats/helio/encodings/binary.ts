// All numbers are little-endian. The first 16 bytes and the last 4 are the same in every version.
//
//   0           8         12          16          20
//  | signature | version | file size | JSON size | JSON | zeros | arrays, each 8-aligned | CRC-32 |

import { checkInteger } from '../../../base/arguments.ts';
import { HelioError, invalid } from '../../../base/errors.ts';
import { MAX_FILE_BYTES } from '../../../base/limits.ts';
import { crc32, viewOf } from '../../crc32.ts';
import type { NodeTable, SceneDocument } from '../document.ts';
import { invalidFile } from '../faults.ts';
import type { VersionedFile } from '../versions.ts';
import { fromJson, toJson } from './tagged-json.ts';

/** `\x89HELIO\r\n`. As in PNG, a transfer that takes the file for text breaks it. */
const SIGNATURE = [0x89, 0x48, 0x45, 0x4c, 0x49, 0x4f, 0x0d, 0x0a];
const VERSION_AT = 8;
const FILE_SIZE_AT = 12;
const JSON_SIZE_AT = 16;
const JSON_AT = 20;
const CRC_SIZE = 4;

const aligned = (offset: number): number => Math.ceil(offset / 8) * 8;

export const isBinary = (bytes: Uint8Array): boolean => SIGNATURE.every((byte, i) => bytes[i] === byte);

export function encodeBinary(document: SceneDocument, version: number): Uint8Array<ArrayBuffer> {
  const arrays: [offset: number, bytes: Uint8Array][] = [];
  let arraysSize = 0;
  const array = (bytes: Uint8Array): number[] => {
    const offset = arraysSize;
    arrays.push([offset, bytes]);
    arraysSize = aligned(offset + bytes.length);
    return [offset, bytes.length];
  };
  const narrowed = { ...document, nodes: narrowPoses(document.nodes) };
  const json = new TextEncoder().encode(JSON.stringify(toJson(narrowed, { array, node: (index) => index })));
  const arraysAt = aligned(JSON_AT + json.length);
  const crcAt = arraysAt + arraysSize;
  checkFileSize(crcAt + CRC_SIZE);

  const file = new Uint8Array(crcAt + CRC_SIZE);
  const view = viewOf(file);
  file.set(SIGNATURE);
  view.setUint32(VERSION_AT, version, true);
  view.setUint32(FILE_SIZE_AT, file.length, true);
  view.setUint32(JSON_SIZE_AT, json.length, true);
  file.set(json, JSON_AT);
  for (const [offset, bytes] of arrays) file.set(bytes, arraysAt + offset);
  view.setUint32(crcAt, crc32(view, 0, crcAt), true);
  return file;
}

export function checkFileSize(size: number): void {
  if (size <= MAX_FILE_BYTES) return;
  throw new HelioError('LIMIT_EXCEEDED', 'a saved scene holds up to 2 GiB; refer to large resources by their uri');
}

/** Nothing in the file is believed before its size and checksum are found right. */
export function openBinary(file: Uint8Array): VersionedFile {
  const view = viewOf(file);
  const crcAt = file.length - CRC_SIZE;
  if (crcAt < JSON_AT) throw invalidFile(`the file is cut short: it has only ${file.length} bytes`);
  const size = view.getUint32(FILE_SIZE_AT, true);
  if (size !== file.length) {
    const fault = size > file.length ? 'cut short or damaged' : 'damaged';
    throw invalidFile(`the file is ${fault}: it has ${file.length} bytes, and its header says ${size}`);
  }
  if (view.getUint32(crcAt, true) !== crc32(view, 0, crcAt)) {
    throw invalidFile('the file is damaged: its checksum does not match');
  }
  return { version: view.getUint32(VERSION_AT, true), decode: () => decode(file.subarray(0, crcAt)) };
}

function decode(file: Uint8Array): SceneDocument {
  const jsonEnd =
    JSON_AT + checkInteger("the JSON's size", viewOf(file).getUint32(JSON_SIZE_AT, true), 0, file.length - JSON_AT);
  const json = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(file.subarray(JSON_AT, jsonEnd)));
  const arrays = file.subarray(aligned(jsonEnd));
  let unread = arrays.length;
  const array = (range: unknown): Uint8Array<ArrayBuffer> => {
    if (!Array.isArray(range)) throw invalid('an array', '[offset, size]', range);
    const offset = checkInteger("an array's offset", range[0], 0, arrays.length);
    const size = checkInteger("an array's size", range[1], 0, arrays.length - offset);
    unread -= size;
    // Or a small file could ask for any amount of memory.
    if (unread < 0) throw invalidFile('arrays overlap');
    return new Uint8Array(arrays.subarray(offset, offset + size));
  };
  return fromJson(json, { array, node: (index) => checkInteger('$node', index as number, 0) }) as SceneDocument;
}

function narrowPoses(table: NodeTable): NodeTable {
  const { positions, quaternions, scales } = table;
  return { ...table, positions: narrow(positions), quaternions: narrow(quaternions), scales: narrow(scales) };
}

/** As 32-bit floats if that loses nothing, as is so for what came from most tools. */
function narrow(values: ArrayLike<number>): ArrayLike<number> {
  for (let i = 0; i < values.length; i++) if (Math.fround(values[i]) !== values[i]) return values;
  return new Float32Array(values);
}
