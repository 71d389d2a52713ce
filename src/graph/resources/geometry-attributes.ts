import { isList } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';

export const FLOAT_MAX = 3.4e38;

export function checkFloats(name: string, values: ArrayLike<number>): void {
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof value !== 'number' || !(Math.abs(value) <= FLOAT_MAX)) {
      throw invalid(`${name}[${i}]`, 'a finite number that fits a 32-bit float', value);
    }
  }
}

export function copyAttribute(
  name: string,
  values: ArrayLike<number> | null | undefined,
  vertexCount: number,
  width: number,
): Float32Array | null {
  if (values == null) return null;
  if (!isList(values) || values.length !== vertexCount * width) {
    throw invalid(name, `${width} numbers for each of the ${vertexCount} vertices`, values);
  }
  checkFloats(name, values);
  return new Float32Array(values);
}
