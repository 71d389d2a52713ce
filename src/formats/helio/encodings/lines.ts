// The text form is JSON Lines. Each line ends in the CRC-32 of its bytes up to there, so damage is found,
// and yet two people's changes to different lines merge with no conflict. A line that has none is
// taken as written by hand.
//
//   {"node":"a","name":"Car"  ,"crc":"0123abcd"}
//   └──────── summed ───────┘└────── seal ──────┘

import { crc32, viewOf } from '../../crc32.ts';
import type { Values } from '../document.ts';
import { at, invalidFile } from '../faults.ts';
import { checkFileSize } from './binary.ts';

const NEWLINE = 0x0a;
const RETURN = 0x0d;

const sealOf = (crc: number): string => `,"crc":"${crc.toString(16).padStart(8, '0')}"}`;
const SEAL_SIZE = /* @__PURE__ */ sealOf(0).length;

export class LineWriter {
  private bytes = new Uint8Array(65536);
  private view = viewOf(this.bytes);
  private size = 0;
  private readonly encoder = new TextEncoder();

  /** `fields` is a JSON object without its closing brace. */
  write(fields: string): void {
    const start = this.size;
    this.append(fields);
    this.append(`${sealOf(crc32(this.view, start, this.size))}\n`);
  }

  finish(): Uint8Array<ArrayBuffer> {
    return this.bytes.slice(0, this.size);
  }

  private append(text: string): void {
    for (;;) {
      const { read, written } = this.encoder.encodeInto(text, this.bytes.subarray(this.size));
      checkFileSize(this.size + written);
      if (read === text.length) {
        this.size += written;
        return;
      }
      const grown = new Uint8Array(Math.min(this.bytes.length * 2 + text.length, 2 ** 31 + 8));
      grown.set(this.bytes);
      this.bytes = grown;
      this.view = viewOf(grown);
    }
  }
}

export interface Line {
  /** From 1. */
  readonly number: number;
  /** Without `crc`. */
  readonly fields: Values;
}

/** Passes over blank lines, and takes Windows' line ends and byte order mark. */
export function* readLines(file: Uint8Array, acceptEdits: boolean): Generator<Line, void> {
  const view = viewOf(file);
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  const read = (start: number, end: number): Values | null => {
    const text = decoder.decode(file.subarray(start, end));
    if (text.trim() === '') return null;
    if (/^(<{7}|={7}|>{7}|\|{7})/.test(text)) throw invalidFile('a merge conflict is not resolved');
    if (!text.trimStart().startsWith('{')) throw invalidFile('a line must be a JSON object');
    const { crc, ...fields } = JSON.parse(text);
    if (crc === undefined || acceptEdits) return fields;
    if (text.endsWith(sealOf(crc32(view, start, end - SEAL_SIZE)))) return fields;
    throw invalidFile(
      'the line is damaged: its checksum does not match; if you edited it, delete its "crc" or set acceptEdits',
    );
  };
  for (let start = startOfText(file), number = 1; start < file.length; number++) {
    const end = file.indexOf(NEWLINE, start);
    if (end < 0) throw invalidFile(`the file is cut short: line ${number} has no line break at its end`);
    const fields = at(
      () => `line ${number}`,
      () => read(start, end > start && file[end - 1] === RETURN ? end - 1 : end),
    );
    if (fields) yield { number, fields };
    start = end + 1;
  }
}

export const startOfText = (file: Uint8Array): number =>
  file[0] === 0xef && file[1] === 0xbb && file[2] === 0xbf ? 3 : 0;
