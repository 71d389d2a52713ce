// Checks of the columns of a node table. A column may be a list or any typed array.
import { invalid } from '../../../base/errors.ts';
import type { Value } from '../document.ts';

export function checkList<T>(name: string, list: readonly T[]): readonly T[] {
  if (!Array.isArray(list)) throw invalid(name, 'a list', list);
  return list;
}

export function lengthOf(name: string, column: Value): number {
  if (ArrayBuffer.isView(column)) return (column as Uint8Array).length;
  if (Array.isArray(column) && column.every((item) => typeof item === 'number')) return column.length;
  throw invalid(name, 'a list of numbers', column);
}

function checkLength(name: string, column: Value, length: number): ArrayLike<number> {
  if (lengthOf(name, column) !== length) throw invalid(name, `a list of ${length}`, column);
  return column as ArrayLike<number>;
}

export function readIntegers(name: string, column: Value, length: number, min: number, max: number): Int32Array {
  const given = checkLength(name, column, length);
  const values = given instanceof Int32Array ? given : new Int32Array(given);
  const bad =
    values === given
      ? findOutside(values, min, max)
      : values.findIndex((value, i) => value !== given[i] || value < min || value > max);
  if (bad >= 0) throw invalid(`${name}[${bad}]`, `a whole number from ${min} to ${max}`, given[bad]);
  return values;
}

/** Some of `count` nodes, each once. */
export function readIndices(name: string, column: Value, count: number): Int32Array {
  const indices = readIntegers(name, column, lengthOf(name, column), 0, count - 1);
  if (indices.some((index, i) => i > 0 && index <= indices[i - 1])) throw invalid(name, 'ascending', indices);
  return indices;
}

export function readDoubles(name: string, column: Value, length: number): Float64Array {
  const given = checkLength(name, column, length);
  const values = given instanceof Float64Array ? given : new Float64Array(given);
  const bad = findNotFinite(values);
  if (bad >= 0) throw invalid(`${name}[${bad}]`, 'a finite number', values[bad]);
  return values;
}

export function readColors(name: string, column: Value, count: number): Float32Array {
  const values = new Float32Array(checkLength(name, column, count * 4));
  for (let i = 0; i < values.length; i++) if (!(values[i] >= 0)) throw invalid(`${name}[${i}]`, '0 or more', values[i]);
  return values;
}

// A load is rare, so its loops run before the compiler has warmed to them. It takes up small functions soonest.

function findOutside(values: Int32Array, min: number, max: number): number {
  for (let i = 0; i < values.length; i++) if (values[i] < min || values[i] > max) return i;
  return -1;
}

function findNotFinite(values: Float64Array): number {
  for (let i = 0; i < values.length; i++) if (values[i] * 0 !== 0) return i;
  return -1;
}
