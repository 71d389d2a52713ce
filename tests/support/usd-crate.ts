// Takes a binary layer apart into its tables, and puts tables together again, so that tests can change what is compressed.
import { inflateSync } from 'node:zlib';
import { Cursor } from '../../src/formats/usd/layer/crate-cursor.ts';
import openUsd from '../formats/usd/openusd.json' with { type: 'json' };

/** The files of a case of usd-cases.ts, as OpenUSD encodes them. */
export const cratesOf = (name) =>
  Object.fromEntries(
    Object.entries(openUsd.cases[name].crates).map(([path, text]) => [path, inflateSync(Buffer.from(text, 'base64'))]),
  );

/** `body` is the header and the values, which `values` point into with two words each. */
export function splitCrate(bytes) {
  const contents = new Cursor(bytes, new Cursor(bytes, 16).i64());
  const entry = () => [Buffer.from(contents.bytes(16)).toString().split('\0')[0], contents.i64(), contents.i64()];
  const starts = Object.fromEntries(contents.vector(entry));
  const [TOKENS, STRINGS, FIELDS, FIELDSETS, PATHS, SPECS] = Object.values(starts).map((at) => new Cursor(bytes, at));
  const columns = (table, count, length = table.i64()) =>
    Array.from({ length: count }, () => [...table.integers(length)]);
  TOKENS.i64();
  PATHS.i64();
  const [fields] = columns(FIELDS, 1);
  return {
    body: Buffer.from(bytes.subarray(0, starts.TOKENS)),
    tokens: Buffer.from(TOKENS.inflate(TOKENS.i64())).toString().split('\0').slice(0, -1),
    strings: STRINGS.vector(() => STRINGS.u32()),
    fields,
    values: [...new Int32Array(FIELDS.inflate(fields.length * 8).slice().buffer)],
    sets: columns(FIELDSETS, 1)[0],
    paths: columns(PATHS, 3),
    specs: columns(SPECS, 3),
  };
}

export const words = (list) => Buffer.from(Int32Array.from(list).buffer);
export const long = (value) => words([value, Math.floor(value / 2 ** 32)]);

const lengthBytes = (rest) => Buffer.concat([Buffer.alloc(Math.floor(rest / 255), 255), Buffer.of(rest % 255)]);

/** One block of LZ4: the bytes as they are, and then `repeats` more of the last, if that is 19 or more. */
export function lz4(bytes, repeats = 0) {
  const block = Buffer.concat([
    Buffer.of(0, (Math.min(bytes.length, 15) << 4) | (repeats ? 15 : 0)),
    ...(bytes.length >= 15 ? [lengthBytes(bytes.length - 15)] : []),
    bytes,
    ...(repeats ? [Buffer.of(1, 0), lengthBytes(repeats - 19), Buffer.of(0)] : []),
  ]);
  return Buffer.concat([long(block.length), block]);
}

/** Each as a step of full width. */
function integers(list) {
  const steps = words(list.map((value, i) => value - (list[i - 1] ?? 0)));
  return lz4(Buffer.concat([words([0]), Buffer.alloc(Math.ceil(list.length / 4), 255), steps]));
}

/** `tables` has whole ones, by name, to take the place of those that the rest would give. */
export function joinCrate({ body, tokens, strings, fields, values, sets, paths, specs }, tables = {}) {
  const text = Buffer.from(`${tokens.join('\0')}\0`);
  const sections = Object.entries({
    TOKENS: [long(tokens.length), long(text.length), lz4(text)],
    STRINGS: [long(strings.length), words(strings)],
    FIELDS: [long(fields.length), integers(fields), lz4(words(values))],
    FIELDSETS: [long(sets.length), integers(sets)],
    PATHS: [long(paths[0].length), long(paths[0].length), ...paths.map(integers)],
    SPECS: [long(specs[0].length), ...specs.map(integers)],
    ...tables,
  }).map(([name, parts]) => [name, Buffer.concat(parts)]);
  let end = body.length;
  const contents = sections.flatMap(([name, { length }]) => {
    end += length;
    return [Buffer.from(name.padEnd(16, '\0')), long(end - length), long(length)];
  });
  const file = Buffer.concat([body, ...sections.map(([, bytes]) => bytes), long(sections.length), ...contents]);
  long(end).copy(file, 16);
  return file;
}
