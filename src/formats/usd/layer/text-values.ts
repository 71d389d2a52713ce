// The values of the text encoding.
import { roundToHalf } from './half.ts';
import {
  AssetPath,
  type Dictionary,
  type LayerLink,
  MAX_VALUE_DEPTH,
  type Numbers,
  TimeSamples,
  Unread,
  type Value,
} from './layer.ts';
import type { Scanner } from './scanner.ts';

/** `type` is as the file names it, such as `point3f[]`; `''` for metadata, which the file gives no type. */
export function readValue(scanner: Scanner, type: string, depth = 0): Value {
  const mark = scanner.peek();
  if (mark === '{') return readDictionary(scanner, depth);
  if (mark === '[' || mark === '(') return readList(scanner, type);
  if (mark === '@') return new AssetPath(scanner.assetPath());
  if (mark === '<') return scanner.path();
  if (scanner.atString()) return scanner.string();
  if (scanner.atNumber()) return type === 'bool' ? scanner.number() !== 0 : typed([scanner.number()], type)[0];
  if (scanner.peekWord() === '') throw scanner.unexpected('a value');
  const word = scanner.word();
  if (word === 'edit') {
    scanner.skipBrackets();
    return new Unread('an array edit');
  }
  if (word === 'AnimationBlock') return new Unread('an animation block');
  if (word === 'None') return null;
  return /^(true|false)$/i.test(word) ? /^t/i.test(word) : word;
}

export function readTypeName(scanner: Scanner): string {
  const name = scanner.word();
  if (!scanner.take('[')) return name;
  scanner.expect(']');
  return `${name}[]`;
}

export function readTimeSamples(scanner: Scanner, type: string): TimeSamples {
  const samples = new Map<number, Value>();
  scanner.list('{', '}', () => {
    const time = scanner.number();
    if (!Number.isFinite(time)) throw scanner.fault(`a sample's time is ${time}`);
    scanner.expect(':');
    samples.set(time + 0, readValue(scanner, type));
  });
  const times = Float64Array.from(samples.keys()).sort();
  return new TimeSamples(times, (index) => samples.get(times[index]) ?? null);
}

/** `None`, one item, or several in square brackets. */
export function readItems<T>(scanner: Scanner, read: () => T): T[] {
  if (scanner.takeWord('None')) return [];
  if (scanner.peek() !== '[') return [read()];
  const items: T[] = [];
  scanner.list('[', ']', () => items.push(read()));
  return items;
}

export function readLink(scanner: Scanner): LayerLink {
  const isInternal = scanner.peek() === '<';
  const link = { asset: isInternal ? '' : scanner.assetPath(), prim: '', offset: 0, scale: 1 };
  if (scanner.peek() === '<') link.prim = scanner.path();
  if (scanner.peek() !== '(') return link;
  scanner.list('(', ')', () => {
    const key = scanner.word();
    scanner.expect('=');
    if (key === 'offset' || key === 'scale') link[key] = scanner.number();
    else readValue(scanner, '');
  });
  return link;
}

function readDictionary(scanner: Scanner, depth: number): Dictionary {
  if (depth >= MAX_VALUE_DEPTH) {
    throw scanner.fault(`dictionaries nest more than ${MAX_VALUE_DEPTH} deep`, 'LIMIT_EXCEEDED');
  }
  const entries = new Map<string, Value>();
  scanner.list('{', '}', () => {
    const type = readTypeName(scanner);
    const key = scanner.atString() ? scanner.string() : scanner.word();
    scanner.expect('=');
    entries.set(key, readValue(scanner, type, depth + 1));
  });
  return entries;
}

/** Tuples and arrays, however they nest, laid flat. */
function readList(scanner: Scanner, type: string): Value {
  const numbers: number[] = [];
  const strings: string[] = [];
  const assets: AssetPath[] = [];
  const closers: string[] = [];
  do {
    const mark = scanner.peek();
    if (mark === '(' || mark === '[') closers.push(mark === '(' ? ')' : ']');
    else if (mark === closers.at(-1)) closers.pop();
    else if (mark !== ',') {
      if (scanner.atNumber()) numbers.push(scanner.number());
      else if (scanner.atString()) strings.push(scanner.string());
      else if (mark === '@') assets.push(new AssetPath(scanner.assetPath()));
      else if (mark === '<') strings.push(scanner.path());
      else if (/^(true|false)$/i.test(scanner.peekWord())) numbers.push(Number(/^t/i.test(scanner.word())));
      else throw scanner.unexpected(`a value or "${closers.at(-1)}"`);
      continue;
    }
    scanner.take(mark);
  } while (closers.length > 0);
  if (assets.length > 0) return assets;
  return strings.length > 0 || /^(token|string|asset)/.test(type) ? strings : typed(numbers, type);
}

function typed(numbers: number[], type: string): Numbers {
  const item = type.replace('[]', '');
  if (item.startsWith('quat')) {
    // The text has the real part first.
    for (let i = 0; i + 3 < numbers.length; i += 4) {
      [numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]] = [...numbers.slice(i + 1, i + 4), numbers[i]];
    }
  }
  if (/^half|^quath$|\dh$/.test(item)) return Float32Array.from(numbers, roundToHalf);
  if (/^float|^quatf$|\df$/.test(item)) return new Float32Array(numbers);
  return /^(int\d?|bool|uchar)$/.test(item) ? new Int32Array(numbers) : new Float64Array(numbers);
}
