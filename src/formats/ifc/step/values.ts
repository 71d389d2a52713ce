// The values of one entity in a STEP file (ISO 10303-21).

/** Stands for the entity `#id`. */
export interface Reference {
  readonly id: number;
}

/** A typed value such as `IFCLABEL('a')` is its content, and an enumeration is its name. `$` and `*` are null. */
export type StepValue = null | boolean | number | string | Reference | readonly StepValue[];

const TOKEN = /\/\*.*?(?:\*\/|$)|'[^']*'|"[^"]*"|[\w#.+-]+|[$*(),]/gs;
const ESCAPE = /\\(?:X2\\([\da-f]*)\\X0\\|X4\\([\da-f]*)\\X0\\|X\\([\da-f]{2})|S\\(.)|P([A-I])\\|\\)/gi;
const LOGICALS: Readonly<Record<string, StepValue>> = { '.T.': true, '.F.': false, '.U.': 'UNKNOWN' };

/** The values within the first parentheses of `text`. */
export function parseValues(text: string): StepValue[] {
  const open: { items: StepValue[]; isTyped: boolean }[] = [];
  let before = '';
  for (const token of text.match(TOKEN) ?? []) {
    const [mark] = token;
    const items = open.at(-1)?.items;
    if (mark === '/') continue;
    if (mark === '(') open.push({ items: [], isTyped: open.length > 0 && /^[a-z]/i.test(before) });
    else if (!items) continue;
    else if (mark === ')') {
      const isTyped = open.pop()?.isTyped;
      if (open.length === 0) return items;
      open[open.length - 1].items.push(isTyped ? (items[0] ?? null) : items);
    } else if (mark === "'") {
      // A doubled quote ends one token and starts the next.
      const piece = unescaped(token.slice(1, -1));
      items.push(before[0] === "'" ? `${items.pop()}'${piece}` : piece);
    } else if (mark === '"') items.push(token.slice(1, -1));
    else if (mark === '#') items.push({ id: Number(token.slice(1)) });
    else if (mark === '$' || mark === '*') items.push(null);
    else if (/^\.[a-z_]/i.test(token)) items.push(LOGICALS[token] ?? token.slice(1, -1));
    else if (/[\d.+-]/.test(mark)) items.push(Number.isFinite(+token) ? +token + 0 : null);
    before = token;
  }
  return open[0]?.items ?? [];
}

function unescaped(text: string): string {
  let page = 1;
  const codes = (hex: string, width: number): number[] =>
    Array.from({ length: hex.length / width }, (_, i) => Number.parseInt(hex.slice(i * width, (i + 1) * width), 16));
  const character = (code: number): string => String.fromCodePoint(code > 0x10ffff ? 0xfffd : code);
  // A long string may be broken into lines, which are no part of it.
  return text.replace(/[\r\n]/g, '').replace(ESCAPE, (_, two, four, byte, upper, letter) => {
    if (two !== undefined) return codes(two, 4).map(character).join('');
    if (four !== undefined) return codes(four, 8).map(character).join('');
    if (byte) return character(Number.parseInt(byte, 16));
    if (upper && page === 1) return character(upper.charCodeAt(0) + 128);
    if (upper) return new TextDecoder(`iso-8859-${page}`).decode(Uint8Array.of(upper.charCodeAt(0) + 128));
    if (!letter) return '\\';
    page = letter.toUpperCase().charCodeAt(0) - 64;
    return '';
  });
}

/** The entity that a value refers to, or 0. */
export const idOf = (value: StepValue | undefined): number => (value as Reference | null)?.id ?? 0;

/** The entities that a reference, or a list of them, refers to. */
export const idsOf = (value: StepValue | undefined): number[] =>
  (Array.isArray(value) ? value : [value]).map(idOf).filter((id) => id > 0);

export const numberOf = (value: StepValue | undefined): number => (typeof value === 'number' ? value : 0);

export const textOf = (value: StepValue | undefined): string => (typeof value === 'string' ? value : '');
