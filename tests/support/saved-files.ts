// Reads and rewrites saved scenes as docs/formats/file-format.md describes them, with none of the product's code.
import { crc32 } from 'node:zlib';
import { Scene } from 'helio-scene';
import { loadScene, saveScene } from 'helio-scene/file';
import { documentEditor } from './document-edits.ts';
import { Random } from './model-math.ts';

export const ENCODINGS = ['binary', 'text'];

export const reloaded = async (scene, encoding, options?) => loadScene(await saveScene(scene, { encoding }), options);

export function editedScene(seed, asset, edits) {
  const scene = new Scene();
  const random = new Random(seed);
  const edit = documentEditor(scene, random, asset);
  for (let i = 0; i < edits; i++) edit();
  return { scene, random, edit };
}

/** The lines of a text file, parsed and without their checksums. */
export const linesOf = (bytes) =>
  Buffer.from(bytes)
    .toString()
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line.replace(/,"crc":"\w{8}"\}$/, '}')));

export const joinLines = (lines) => Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));

/** A text file as a person would write it. */
export const handWritten = (...lines) => joinLines([{ format: 'helio-scene', version: 1 }, ...lines, { end: true }]);

const aligned = (offset) => Math.ceil(offset / 8) * 8;

export function splitBinary(bytes) {
  const file = Buffer.from(bytes);
  const jsonEnd = 20 + file.readUInt32LE(16);
  const json = JSON.parse(file.toString('utf8', 20, jsonEnd));
  return { version: file.readUInt32LE(8), json, arrays: file.subarray(aligned(jsonEnd), -4) };
}

/** With a right checksum, whatever it holds. */
export function joinBinary({ version = 1, json, text = Buffer.from(JSON.stringify(json)), arrays = Buffer.of() }) {
  const file = Buffer.alloc(aligned(20 + text.length) + arrays.length + 4);
  file.write('\x89HELIO\r\n', 'latin1');
  [version, file.length, text.length].forEach((word, i) => void file.writeUInt32LE(word, 8 + i * 4));
  file.set(text, 20);
  file.set(arrays, aligned(20 + text.length));
  file.writeUInt32LE(crc32(file.subarray(0, -4)), file.length - 4);
  return file;
}

/** The error of a load that must fail. */
export const refusalOf = (file, options?) =>
  loadScene(file, options).then(
    () => ({ code: 'it loaded', message: 'it loaded' }),
    (error) => error,
  );
