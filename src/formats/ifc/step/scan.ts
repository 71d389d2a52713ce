// One pass over a STEP file, which finds its statements and parses none but the header's.
import { HelioError, quote } from '../../../base/errors.ts';
import { IntList } from '../../../base/int-list.ts';
import { decodeText, Entities, FIELDS } from './entities.ts';
import { parseValues, textOf } from './values.ts';

const [NEWLINE, SPACE, HASH, QUOTE, OPEN, STAR, SLASH, ZERO, NINE, SEMICOLON, EQUALS] = [
  10, 32, 35, 39, 40, 42, 47, 48, 57, 59, 61,
];
const MAGIC = /^(\s|\/\*[^*]*\*+([^/*][^*]*\*+)*\/)*ISO-10303-21/;
/** How far into a file its first statement is looked for. */
const START_BYTES = 4096;
/** Keywords are shorter than this. */
const LONGEST_NAME = 128;

export interface StepFile {
  /** As the header names it, in capitals. */
  readonly schema: string;
  readonly entities: Entities;
}

export const isStep = (bytes: Uint8Array): boolean =>
  MAGIC.test(new TextDecoder().decode(bytes.subarray(0, START_BYTES)));

export function scanStep(text: Uint8Array): StepFile {
  const records = new IntList();
  const classes = new ClassNames(text);
  let schema = '';
  let section = '';
  let hasData = false;
  const damaged = (at: number, what: string) =>
    new HelioError('INVALID_FILE', `line ${lineOf(text, at)}: ${what}, but found ${quote(lineFrom(text, at))}`);

  for (let start = skipSpace(text, 0), end = 0; ; start = skipSpace(text, end + 1)) {
    end = endOfStatement(text, start);
    if (end < 0) {
      if (hasData && section === '') break;
      throw new HelioError('INVALID_FILE', `is cut short: it ends at line ${lineOf(text, start)}, before its data do`);
    }
    if (section === 'DATA' && text[start] === HASH) {
      let id = 0;
      let at = start + 1;
      for (; text[at] >= ZERO && text[at] <= NINE; at++) id = id * 10 + text[at] - ZERO;
      at = skipSpace(text, at);
      if (text[at] !== EQUALS || id === 0 || id >= 2 ** 32) throw damaged(start, 'expected a number and "="');
      const name = skipSpace(text, at + 1);
      for (at = name; at < end && text[at] > SPACE && text[at] !== OPEN && text[at] !== SLASH; ) at++;
      if (at - name > LONGEST_NAME || text[skipSpace(text, at)] !== OPEN)
        throw damaged(start, 'expected a class and its values');
      records.push(id);
      records.push(classes.place(name, at));
      records.push(at);
      records.push(end);
      continue;
    }
    const keyword = /^\w*/.exec(lineFrom(text, start))?.[0];
    if (keyword === 'ENDSEC') section = '';
    else if (section === 'DATA' && end > start) throw damaged(start, 'expected an entity');
    else if (keyword === 'DATA') [section, hasData] = [keyword, true];
    else if (keyword === 'END' && hasData) break;
    else if (keyword === 'END') throw new HelioError('INVALID_FILE', 'has no DATA section');
    else if (keyword === 'FILE_SCHEMA') {
      const [names] = parseValues(decodeText(text.subarray(start, end)));
      schema = textOf(Array.isArray(names) ? names[0] : names).toUpperCase();
    }
  }
  const sorted = inOrder(new Uint32Array(records.array.buffer, 0, records.length));
  return { schema, entities: new Entities({ text, classes: classes.list, records: sorted }) };
}

/** Tells the names apart without making a string for each entity. */
class ClassNames {
  readonly list: string[] = [];
  private readonly text: Uint8Array;
  private readonly byName = new Map<string, number>();
  private readonly byHash = new Map<number, number>();

  constructor(text: Uint8Array) {
    this.text = text;
  }

  place(from: number, to: number): number {
    const { text, list } = this;
    let hash = 0;
    for (let at = from; at < to; at++) hash = (Math.imul(hash, 31) + text[at]) & 0x3fffffff;
    const guess = this.byHash.get(hash) ?? -1;
    let isRight = guess >= 0 && list[guess].length === to - from;
    for (let at = from; isRight && at < to; at++) isRight = list[guess].charCodeAt(at - from) === text[at];
    if (isRight) return guess;
    const name = decodeText(text.subarray(from, to)).toUpperCase();
    const place = this.byName.get(name) ?? list.push(name) - 1;
    this.byName.set(name, place);
    this.byHash.set(hash, place);
    return place;
  }
}

/** Past white space and comments. */
function skipSpace(text: Uint8Array, from: number): number {
  let at = from;
  for (;;) {
    while (text[at] <= SPACE) at++;
    if (text[at] !== SLASH || text[at + 1] !== STAR) return at;
    for (at += 2; at < text.length && !(text[at] === STAR && text[at + 1] === SLASH); ) at++;
    at += 2;
  }
}

/** The place of the next semicolon that is in no string or comment, or −1. */
function endOfStatement(text: Uint8Array, from: number): number {
  for (let at = from; at < text.length; at++) {
    const byte = text[at];
    if (byte === SEMICOLON) return at;
    if (byte === QUOTE) for (at++; at < text.length && text[at] !== QUOTE; ) at++;
    else if (byte === SLASH && text[at + 1] === STAR) at = skipSpace(text, at) - 1;
  }
  return -1;
}

/** Calls `visit` with the number of each entity that the values between two places refer to. */
export function forEachReference(text: Uint8Array, from: number, to: number, visit: (id: number) => void): void {
  for (let at = from; at < to; at++) {
    const byte = text[at];
    if (byte === QUOTE) for (at++; at < to && text[at] !== QUOTE; ) at++;
    else if (byte === SLASH && text[at + 1] === STAR) at = skipSpace(text, at) - 1;
    else if (byte === HASH) {
      let id = 0;
      while (text[at + 1] >= ZERO && text[at + 1] <= NINE) id = id * 10 + text[++at] - ZERO;
      visit(id);
    }
  }
}

function lineOf(text: Uint8Array, place: number): number {
  let line = 1;
  for (let at = text.indexOf(NEWLINE); at >= 0 && at < place; at = text.indexOf(NEWLINE, at + 1)) line++;
  return line;
}

const lineFrom = (text: Uint8Array, at: number): string => decodeText(text.subarray(at, at + 40)).split(/[\r\n]/)[0];

/** By number. Of two entities with one number the later counts, as it does for web-ifc. */
function inOrder(records: Uint32Array): Uint32Array {
  let at = FIELDS;
  while (at < records.length && records[at] > records[at - FIELDS]) at += FIELDS;
  if (at >= records.length) return records;
  const order = Uint32Array.from({ length: records.length / FIELDS }, (_, i) => i * FIELDS);
  order.sort((a, b) => records[a] - records[b] || b - a);
  const kept = order.filter((place, i) => i === 0 || records[place] !== records[order[i - 1]]);
  return new Uint32Array(kept.length * FIELDS).map((_, i) => records[kept[Math.floor(i / FIELDS)] + (i % FIELDS)]);
}
