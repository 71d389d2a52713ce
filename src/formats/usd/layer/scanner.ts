import { quote } from '../../../base/errors.ts';
import { LayerFault } from './layer.ts';

const WORD = /[\p{L}_][\p{L}\p{N}\p{M}_]*(?::[\p{L}\p{N}\p{M}_]+)*/uy;
const NUMBER = /[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|inf\b|nan\b)/y;
const ESCAPES = new Map(Object.entries({ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }));
const [SPACE, HASH, SLASH] = [32, 35, 47];

/** Reads the tokens of a `.usda` file. Line ends mean nothing to it: the grammar is clear without them. */
export class Scanner {
  private at = 0;
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  /** The first character of the next token; `''` at the end. */
  peek(): string {
    const { text } = this;
    for (;;) {
      const code = text.charCodeAt(this.at);
      if (code <= SPACE) this.at++;
      else if (code === HASH || (code === SLASH && text[this.at + 1] === '/')) this.at = this.lineEnd();
      else if (code === SLASH && text[this.at + 1] === '*') this.until('*/', 2);
      else return text.charAt(this.at);
    }
  }

  take(mark: string): boolean {
    if (this.peek() !== mark) return false;
    this.at++;
    return true;
  }

  expect(mark: string): void {
    if (!this.take(mark)) throw this.unexpected(`"${mark}"`);
  }

  /** Calls `item` until `close`. Items may be set apart by commas or semicolons. */
  list(open: string, close: string, item: () => void): void {
    this.expect(open);
    while (!this.take(close)) {
      item();
      if (!this.take(',')) this.take(';');
    }
  }

  peekWord(): string {
    this.peek();
    WORD.lastIndex = this.at;
    return WORD.exec(this.text)?.[0] ?? '';
  }

  word(): string {
    const word = this.peekWord();
    if (word === '') throw this.unexpected('a name');
    this.at += word.length;
    return word;
  }

  /** The next word, if it is one of these. */
  takeWord<T extends string>(...words: readonly T[]): T | null {
    return words.includes(this.peekWord() as T) ? (this.word() as T) : null;
  }

  atString(): boolean {
    return this.peek() === '"' || this.peek() === "'";
  }

  atNumber(): boolean {
    this.peek();
    NUMBER.lastIndex = this.at;
    return NUMBER.test(this.text);
  }

  number(): number {
    if (!this.atNumber()) throw this.unexpected('a number');
    const digits = this.text.slice(this.at, NUMBER.lastIndex);
    this.at = NUMBER.lastIndex;
    return Number(digits.endsWith('f') ? digits.replace('inf', 'Infinity') : digits);
  }

  string(): string {
    if (!this.atString()) throw this.unexpected('text in quotes');
    const mark = this.peek();
    const fence = this.text.startsWith(mark.repeat(3), this.at) ? mark.repeat(3) : mark;
    const raw = this.until(fence, fence.length, true);
    return raw.includes('\\') ? withoutEscapes(raw) : raw;
  }

  /** `@path@`, or `@@@path@@@` for one that holds an `@`. */
  assetPath(): string {
    if (this.peek() !== '@') throw this.unexpected('an asset path');
    if (!this.text.startsWith('@@@', this.at)) return this.until('@', 1);
    return this.until('@@@', 3, true).replaceAll('\\@@@', '@@@');
  }

  path(): string {
    if (this.peek() !== '<') throw this.unexpected('a path');
    return this.until('>', 1);
  }

  /** Passes over one pair of brackets of any kind, with all that is in it. */
  skipBrackets(): void {
    let depth = 0;
    do {
      const mark = this.peek();
      if (mark === '') throw this.unexpected('a closing bracket');
      if (this.atString()) this.string();
      else if (mark === '@') this.assetPath();
      else this.at++;
      if ('([{'.includes(mark)) depth++;
      if (')]}'.includes(mark)) depth--;
    } while (depth > 0);
  }

  unexpected(wanted: string): LayerFault {
    const found = this.text.slice(this.at, Math.min(this.at + 20, this.lineEnd()));
    return this.fault(`expected ${wanted}, but found ${found === '' ? 'the end of the file' : quote(found)}`);
  }

  fault(message: string, code?: LayerFault['code']): LayerFault {
    let line = 1;
    for (let at = this.text.indexOf('\n'); at >= 0 && at < this.at; at = this.text.indexOf('\n', at + 1)) line++;
    return new LayerFault(`line ${line}: ${message}`, code);
  }

  private lineEnd(): number {
    let end = this.at;
    while (end < this.text.length && this.text[end] !== '\n' && this.text[end] !== '\r') end++;
    return end;
  }

  /** Passes over an opening of `skip` characters, and returns what stands before `close`. */
  private until(close: string, skip: number, mayEscape = false): string {
    const { text } = this;
    const start = this.at + skip;
    let end = start;
    for (; !text.startsWith(close, end); end += mayEscape && text[end] === '\\' ? 2 : 1) {
      if (end >= text.length) throw this.fault(`${text.slice(this.at, start)} is never closed`);
    }
    this.at = end + close.length;
    return text.slice(start, end);
  }
}

function withoutEscapes(raw: string): string {
  // A run of numeric escapes spells bytes of UTF-8.
  return raw.replace(/((?:\\x[\da-fA-F]{1,2}|\\[0-7]{1,3})+)|\\(.)/gs, (_, run?: string, single = '') => {
    if (run === undefined) return ESCAPES.get(single) ?? single;
    const codes = run.split('\\').slice(1);
    const bytes = codes.map((code) => (code[0] === 'x' ? parseInt(code.slice(1), 16) : parseInt(code, 8)));
    return new TextDecoder().decode(Uint8Array.from(bytes));
  });
}
