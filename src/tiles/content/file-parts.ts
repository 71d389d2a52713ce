// What all the files of a tileset are made of.
import { isFields, JsonObject } from '../../formats/gltf/json.ts';
import type { Report } from '../../formats/report.ts';

export const magicOf = (bytes: Uint8Array): string => String.fromCharCode(...bytes.subarray(0, 4));

/** A JSON object of a binary file. It may be padded with zeros, or absent. */
export function parseObject(bytes: Uint8Array, report: Report, place: string): JsonObject {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes.slice()).replaceAll('\0', '').trim() || '{}');
  } catch (error) {
    throw report.error('INVALID_FILE', place, 'the JSON is malformed or truncated', error);
  }
  if (!isFields(json)) throw report.error('INVALID_FILE', place, 'the JSON is not an object');
  return new JsonObject(report, null, '', json);
}
