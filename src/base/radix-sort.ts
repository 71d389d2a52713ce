import { IntList } from './int-list.ts';

/** Up to here, shifting items beats four passes over 256 counters. */
const INSERTION_LIMIT = 48;

const float = /* @__PURE__ */ new Float32Array(1);
const floatBits = /* @__PURE__ */ new Int32Array(float.buffer);

/** A key that orders as the float nearest to `value` does. */
export function keyOfFloat(value: number): number {
  float[0] = value;
  return floatBits[0] ^ ((floatBits[0] >> 31) | (1 << 31));
}

/** Sorts values by unsigned 32-bit keys, stably, a byte at a time. */
export class RadixSort {
  keys = new IntList();
  values = new IntList();
  private spareKeys = new IntList();
  private spareValues = new IntList();
  private readonly starts = new Int32Array(256);

  clear(): void {
    this.keys.length = this.values.length = 0;
  }

  add(key: number, value: number): void {
    this.keys.push(key);
    this.values.push(value);
  }

  sort(): void {
    const count = this.keys.length;
    if (count <= INSERTION_LIMIT) {
      this.sortByInsertion(count);
      return;
    }
    let differing = 0;
    for (let i = 1, keys = this.keys.array; i < count; i++) differing |= keys[i] ^ keys[0];
    for (let shift = 0; shift < 32; shift += 8) if ((differing >>> shift) & 255) this.sortByByte(count, shift);
  }

  private sortByInsertion(count: number): void {
    const keys = this.keys.array;
    const values = this.values.array;
    for (let i = 1; i < count; i++) {
      const key = keys[i];
      const value = values[i];
      let at = i;
      for (; at > 0 && keys[at - 1] >>> 0 > key >>> 0; at--) {
        keys[at] = keys[at - 1];
        values[at] = values[at - 1];
      }
      keys[at] = key;
      values[at] = value;
    }
  }

  private sortByByte(count: number, shift: number): void {
    const { keys, values, spareKeys, spareValues, starts } = this;
    spareKeys.reserve(count);
    spareValues.reserve(count);
    const fromKeys = keys.array;
    const fromValues = values.array;
    const toKeys = spareKeys.array;
    const toValues = spareValues.array;
    starts.fill(0);
    for (let i = 0; i < count; i++) starts[(fromKeys[i] >>> shift) & 255]++;
    for (let byte = 0, sum = 0; byte < 256; byte++) {
      sum += starts[byte];
      starts[byte] = sum - starts[byte];
    }
    for (let i = 0; i < count; i++) {
      const at = starts[(fromKeys[i] >>> shift) & 255]++;
      toKeys[at] = fromKeys[i];
      toValues[at] = fromValues[i];
    }
    spareKeys.length = spareValues.length = count;
    this.keys = spareKeys;
    this.values = spareValues;
    this.spareKeys = keys;
    this.spareValues = values;
  }
}
