// References, instances and compression each multiply what a file holds, so a few bytes can ask for any amount of
// work. Each kind of work has an allowance that grows with the bytes that were read, far above what pipelines need.
import { LayerFault } from './layer/layer.ts';

/** References can double a stage at each level, and instances of instances multiply. */
export const MAX_PRIMS = 2 ** 21;
const MAX_ARCS = 2 ** 23;
/** They cost 8 to 32 bytes each. */
const MAX_SAMPLES = 2 ** 23;

/** What any stage may spend, what each of its bytes adds, and what none may pass. */
const ALLOWANCES = {
  /** USD stores files as they are. Some tools deflate them, which seldom saves even nine tenths. */
  unpacked: { base: 0, perByte: 200, most: Infinity, what: 'bytes in its packages' },
  /** Integers that take equal steps shrink a thousandfold, but the floats that go with them do not. */
  decoded: { base: 2 ** 24, perByte: 64, most: Infinity, what: 'values in its binary layers' },
  /** Those of a prototype count once. */
  prims: { base: 2 ** 18, perByte: 32, most: MAX_PRIMS, what: 'prims' },
  /** For each prim, the specs that it is composed of, and the arcs that lead to none. */
  arcs: { base: 2 ** 20, perByte: 128, most: MAX_ARCS, what: 'arcs' },
  /** The turns of any loop that only takes time. */
  steps: { base: 2 ** 25, perByte: 4096, most: Infinity, what: 'steps of work' },
  samples: { base: 2 ** 18, perByte: 64, most: MAX_SAMPLES, what: 'samples of animation' },
  /** What takes memory in the asset: vertices, weights, pixels, metadata and long paths. */
  numbers: { base: 2 ** 24, perByte: 512, most: Infinity, what: 'numbers' },
};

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
    const { base, perByte, most, what } = ALLOWANCES[cost];
    const bytes = this.bytesRead();
    const limit = Math.min(base + perByte * bytes, most);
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
