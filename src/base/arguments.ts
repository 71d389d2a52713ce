// Checks for arguments off the hot paths. Each returns the value, copied if it is a list, or throws.
import { invalid } from './errors.ts';
import type { Color, NumberArray, Vec3 } from './vectors.ts';

export function checkObject<T extends object>(name: string, value: T): T {
  if (typeof value !== 'object' || value === null) throw invalid(name, 'an object', value);
  return value;
}

export function checkString(name: string, value: string): string {
  if (typeof value !== 'string') throw invalid(name, 'a string', value);
  return value;
}

export function checkName(name: string, value: string): string {
  if (typeof value !== 'string' || value === '') throw invalid(name, 'a string that is not empty', value);
  return value;
}

export function checkFunction<T>(name: string, value: T): T {
  if (typeof value !== 'function') throw invalid(name, 'a function', value);
  return value;
}

/** A copy, in which a hole has become `undefined`. */
export function checkArray<T>(name: string, value: ArrayLike<T>): T[] {
  // From JSON, `{ "length": 4e9 }` would fill the memory.
  if (!isList(value) || !(Symbol.iterator in value || Object.keys(value).length > value.length)) {
    throw invalid(name, 'an array', value);
  }
  return Array.from(value as ArrayLike<T>);
}

export function checkBoolean(name: string, value: boolean): boolean {
  if (typeof value !== 'boolean') throw invalid(name, 'true or false', value);
  return value;
}

export function checkChoice<T extends string>(name: string, value: T, choices: readonly T[]): T {
  if (!choices.includes(value)) throw invalid(name, `one of ${choices.map((each) => `'${each}'`).join(', ')}`, value);
  return value;
}

function describeRange(min: number, max: number): string {
  if (max < Infinity) return ` from ${min} to ${max}`;
  return min > -Infinity ? `, ${min} or more` : '';
}

export function checkNumber(name: string, value: number, min = -Infinity, max = Infinity): number {
  if (!Number.isFinite(value) || value < min || value > max) {
    throw invalid(name, `a finite number${describeRange(min, max)}`, value);
  }
  return value;
}

export function checkInteger(name: string, value: number, min = -Infinity, max = Infinity): number {
  if (!Number.isInteger(value) || value < min || value > max) {
    throw invalid(name, `a whole number${describeRange(min, max)}`, value);
  }
  return value;
}

export function checkPositive(name: string, value: number): number {
  if (!Number.isFinite(value) || value <= 0) throw invalid(name, 'a finite number above 0', value);
  return value;
}

/** A mask of 32 layers, signed or not; returned unsigned. */
export function checkLayers(name: string, value: number): number {
  return checkInteger(name, value, -(2 ** 31), 2 ** 32 - 1) >>> 0;
}

export function isList(value: unknown): value is ArrayLike<number> {
  return typeof value === 'object' && value !== null && typeof (value as ArrayLike<number>).length === 'number';
}

export function checkNumbers(name: string, value: ArrayLike<number>, count: number): number[] {
  if (isList(value) && value.length === count) {
    const copy: number[] = [];
    while (copy.length < count && Number.isFinite(value[copy.length])) copy.push(value[copy.length]);
    if (copy.length === count) return copy;
  }
  throw invalid(name, `${count} finite numbers`, value);
}

export const checkVec3 = (name: string, value: ArrayLike<number>): Vec3 => checkNumbers(name, value, 3) as Vec3;

/** Red, green, blue and an alpha that may be left out. */
export function checkColor(name: string, value: ArrayLike<number>): Color {
  const color = isList(value) && value.length === 3 ? [...checkVec3(name, value), 1] : checkNumbers(name, value, 4);
  if (color.some((channel) => channel < 0)) throw invalid(name, 'a colour with no negative channel', value);
  return color as Color;
}

export function checkRgb(name: string, value: ArrayLike<number>): Vec3 {
  return checkColor(name, checkVec3(name, value)).slice(0, 3) as Vec3;
}

/** A plain array grows as it is filled; anything else must have room. */
export function checkOut<T extends NumberArray>(out: T, count: number): T {
  if (!Array.isArray(out) && !(isList(out) && out.length >= count)) {
    throw invalid('out', `an array with room for ${count} numbers`, out);
  }
  return out;
}

/** `base` with the fields of `changes` that are not `undefined`. */
export function merged<T extends object>(base: T, changes: Partial<T>): T {
  const given = Object.entries(checkObject('changes', changes)).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(given) };
}
