// Checked reads of parsed JSON. Each value knows where it stands, so that a refusal can name its JSON
// pointer. Some writers put null for what they mean to leave out, so null counts as absent.

import { HelioError, type HelioErrorCode, quote, show } from '../../base/errors.ts';
import { FLOAT_MAX } from '../../graph/resources/geometry-attributes.ts';
import type { Report } from '../report.ts';

export type Fields = Readonly<Record<string, unknown>>;
type Key = string | number;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isIndex = (value: unknown, length: number): value is number =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) < length;

export const fitFloats = (values: ArrayLike<number>): boolean =>
  Array.from(values).every((value) => Math.abs(value) <= FLOAT_MAX);

abstract class JsonValue {
  protected readonly report: Report;
  private readonly parent: JsonValue | null;
  private readonly key: Key;

  constructor(report: Report, parent: JsonValue | null, key: Key) {
    this.report = report;
    this.parent = parent;
    this.key = key;
  }

  /** Of the member `key`; of this value itself if `key` is empty. */
  pointer(key: Key = ''): string {
    const own = this.parent?.pointer(this.key) ?? '';
    // A key may come from the file.
    return key === '' ? own : `${own}/${quote(String(key)).slice(1, -1)}`;
  }

  error(key: Key, message: string, code: HelioErrorCode = 'INVALID_FILE', cause?: unknown): HelioError {
    return this.report.error(code, this.pointer(key), message, cause);
  }

  mismatch(key: Key, expected: string, value: unknown): HelioError {
    return this.error(key, `must be ${expected}, but is ${value === undefined ? 'missing' : show(value)}`);
  }

  /** The error for a `value` that is no index into `list`. */
  dangling(key: Key, list: JsonList, value: unknown): HelioError {
    const range = list.length > 0 ? `from 0 to ${list.length - 1}` : 'which is empty';
    return this.mismatch(key, `an index into ${list.pointer()}, ${range}`, value);
  }

  /** Runs `make`, which puts the file's values through the checks of a program's arguments, and words its refusal. */
  blame<T>(key: Key, make: () => T): T {
    try {
      return make();
    } catch (error) {
      if (!(error instanceof HelioError)) throw error;
      throw this.error(key, error.detail, error.code === 'LIMIT_EXCEEDED' ? error.code : 'INVALID_FILE');
    }
  }

  warn(key: Key, message: string, kind?: string): void {
    this.report.warn(this.pointer(key), message, kind);
  }
}

/** A read without a `fallback` refuses an absent member. */
export class JsonObject extends JsonValue {
  readonly fields: Fields;

  constructor(report: Report, parent: JsonValue | null, key: Key, fields: Fields) {
    super(report, parent, key);
    this.fields = fields;
  }

  has(key: string): boolean {
    return this.fields[key] != null;
  }

  /** An absent object reads as an empty one. */
  object(key: string): JsonObject {
    const value = this.fields[key] ?? {};
    if (!isFields(value)) throw this.mismatch(key, 'an object', value);
    return new JsonObject(this.report, this, key, value);
  }

  /** A value that is known to be an object, at a path below this one. */
  member(path: string, fields: Fields): JsonObject {
    return new JsonObject(this.report, this, path, fields);
  }

  /** An absent list reads as an empty one. */
  list(key: string): JsonList {
    const value = this.fields[key] ?? [];
    if (!Array.isArray(value)) throw this.mismatch(key, 'an array', value);
    return new JsonList(this.report, this, key, value);
  }

  string(key: string, fallback?: string): string {
    const value = this.fields[key] ?? fallback;
    if (typeof value !== 'string') throw this.mismatch(key, 'a string', value);
    return value;
  }

  boolean(key: string, fallback?: boolean): boolean {
    const value = this.fields[key] ?? fallback;
    if (typeof value !== 'boolean') throw this.mismatch(key, 'true or false', value);
    return value;
  }

  number(key: string, fallback?: number): number {
    const value = this.fields[key] ?? fallback;
    if (!Number.isFinite(value)) throw this.mismatch(key, 'a finite number', value);
    return value as number;
  }

  /** A count, a length or an offset. */
  whole(key: string, fallback?: number): number {
    const value = this.fields[key] ?? fallback;
    if (!isIndex(value, 2 ** 53)) throw this.mismatch(key, 'a whole number, 0 or more', value);
    return value;
  }

  numbers(key: string, count: number, fallback?: readonly number[]): readonly number[] {
    const value = this.fields[key] ?? fallback;
    if (Array.isArray(value) && value.length === count && value.every(Number.isFinite)) return value;
    throw this.mismatch(key, `${count} finite numbers`, value);
  }

  /** Numbers so small that products of a few are still finite. */
  floats(key: string, count: number, fallback?: readonly number[]): readonly number[] {
    const values = this.numbers(key, count, fallback);
    if (!fitFloats(values)) throw this.mismatch(key, `${count} numbers that fit 32-bit floats`, values);
    return values;
  }

  /** What `choices` holds for the member's value, or for `fallback`. A word may be in any case. */
  choice<T>(key: string, choices: Readonly<Record<Key, T>>, fallback?: Key): T {
    const value = this.fields[key] ?? fallback;
    const isKey = typeof value === 'number' || (typeof value === 'string' && !/^\d/.test(value));
    if (isKey && Object.hasOwn(choices, value)) return choices[value];
    const folded = typeof value === 'string' && isKey ? value.trim().toLowerCase() : null;
    const meant = Object.keys(choices).find((name) => name.toLowerCase() === folded);
    if (meant !== undefined) return choices[meant];
    throw this.mismatch(key, `one of ${Object.keys(choices).join(', ')}`, value);
  }

  index(key: string, list: JsonList): number {
    const value = this.fields[key];
    if (!isIndex(value, list.length)) throw this.dangling(key, list, value);
    return value;
  }

  /** The object of `list` whose index the member holds. */
  follow(key: string, list: JsonList): JsonObject {
    return list.at(this.index(key, list));
  }
}

export class JsonList extends JsonValue {
  readonly items: readonly unknown[];
  readonly length: number;

  constructor(report: Report, parent: JsonValue, key: Key, items: readonly unknown[]) {
    super(report, parent, key);
    this.items = items;
    this.length = items.length;
  }

  at(index: number): JsonObject {
    const value = this.items[index];
    if (!isFields(value)) throw this.mismatch(index, 'an object', value);
    return new JsonObject(this.report, this, index, value);
  }

  objects(): JsonObject[] {
    return this.items.map((_, index) => this.at(index));
  }

  /** Refuses an item that is no index into `list`. */
  indices(list: JsonList): readonly number[] {
    const wrong = this.items.findIndex((item) => !isIndex(item, list.length));
    if (wrong >= 0) throw this.dangling(wrong, list, this.items[wrong]);
    return this.items as readonly number[];
  }

  strings(): readonly string[] {
    const wrong = this.items.findIndex((item) => typeof item !== 'string');
    if (wrong >= 0) throw this.mismatch(wrong, 'a string', this.items[wrong]);
    return this.items as readonly string[];
  }
}
