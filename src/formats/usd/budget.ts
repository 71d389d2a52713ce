// References, instances and compression each multiply what a file holds, so a few bytes can ask for any amount of
// work. Each kind of work has an allowance that grows with the bytes that were read, far above what pipelines need.
import { LayerFault } from './layer/layer.ts';

// Any stage may spend what is `FREE`, and so much more for each of its bytes.

/** USD stores files as they are. Some tools deflate them, which seldom saves even nine tenths. */
const MAX_PACKAGE_RATIO = 200;
/** Of binary layers. Integers that take equal steps shrink a thousandfold, but the floats that go with them do not. */
const FREE_VALUES = 2 ** 24;
const MAX_VALUES_PER_BYTE = 64;
/** Those of a prototype count once. A reference with a place of its own takes 30 bytes, and may bring a thousand. */
const FREE_PRIMS = 2 ** 18;
const MAX_PRIMS_PER_BYTE = 32;
export const MAX_PRIMS = 2 ** 21;
/** For each prim, the specs that it is composed of, and the arcs that lead to none. */
const FREE_ARCS = 2 ** 22;
const MAX_ARCS_PER_BYTE = 128;
const MAX_ARCS = 2 ** 23;
/** The turns of any loop that takes only time. A step is some tens of nanoseconds. */
const FREE_STEPS = 2 ** 25;
const MAX_STEPS_PER_BYTE = 4096;
/** They cost 8 to 32 bytes each. */
const FREE_SAMPLES = 2 ** 18;
const MAX_SAMPLES_PER_BYTE = 64;
const MAX_SAMPLES = 2 ** 23;
/** What takes memory in the asset: vertices, weights, pixels, metadata and long paths. */
const FREE_NUMBERS = 2 ** 24;
const MAX_NUMBERS_PER_BYTE = 512;

const ALLOWANCES = {
  unpacked: [0, MAX_PACKAGE_RATIO, Infinity, 'bytes in its packages'],
  decoded: [FREE_VALUES, MAX_VALUES_PER_BYTE, Infinity, 'values in its binary layers'],
  prims: [FREE_PRIMS, MAX_PRIMS_PER_BYTE, MAX_PRIMS, 'prims'],
  arcs: [FREE_ARCS, MAX_ARCS_PER_BYTE, MAX_ARCS, 'arcs'],
  steps: [FREE_STEPS, MAX_STEPS_PER_BYTE, Infinity, 'steps of work'],
  samples: [FREE_SAMPLES, MAX_SAMPLES_PER_BYTE, MAX_SAMPLES, 'samples of animation'],
  numbers: [FREE_NUMBERS, MAX_NUMBERS_PER_BYTE, Infinity, 'numbers'],
} as const;

export type Cost = keyof typeof ALLOWANCES;

/** Characters of a path that are taken to be part of its prim's cost. */
const USUAL_PATH = 256;

export class Budget {
  private readonly spent = { unpacked: 0, decoded: 0, prims: 0, arcs: 0, steps: 0, samples: 0, numbers: 0 };
  /** As it was last worked out. It never falls. */
  private readonly allowed = { ...this.spent };
  private readonly bytesRead: () => number;

  constructor(bytesRead: () => number) {
    this.bytesRead = bytesRead;
  }

  /** Call it before the work. */
  spend(cost: Cost, amount: number): void {
    this.spent[cost] += Math.max(amount, 0);
    if (this.spent[cost] > this.allowed[cost]) this.expect(cost, this.spent[cost]);
  }

  /** Refuses a total that is known beforehand. */
  expect(cost: Cost, total: number): void {
    const [free, perByte, most, what] = ALLOWANCES[cost];
    const bytes = this.bytesRead();
    const limit = Math.min(free + perByte * bytes, most);
    this.allowed[cost] = limit;
    if (total <= limit) return;
    const reason = limit < most ? `, the limit for ${bytes} bytes of files` : '';
    throw new LayerFault(`it expands to more than ${limit} ${what}${reason}`, 'LIMIT_EXCEEDED');
  }

  spendOnPaths(path: string, count = 1): void {
    if (path.length > USUAL_PATH) this.spend('numbers', (path.length - USUAL_PATH) * count);
  }

  /** For work that another limit has already allowed. */
  grant(cost: Cost, amount: number): void {
    this.spent[cost] -= amount;
  }
}
