// Checks and copies the columns of a table of rows. A column that came out of here is known, and is taken again as
// it is: that is what lets a filter change over ten million rows at no cost.
import { checkVec3, isList } from '../../base/arguments.ts';
import { HelioError, invalid } from '../../base/errors.ts';
import type { Vec3 } from '../../base/vectors.ts';
import { checkFloats } from '../../graph/resources/geometry-attributes.ts';

/** A row's time is one of as many steps, which the GPU holds in 24 bits. */
export const MAX_ROWS = 2 ** 24;

/** Rows further than this many half-sizes from the origin would lose more than 4 of a float's 24 bits. */
const FAR_RATIO = 16;

type Given = ArrayLike<number> | null | undefined;
export type StepIndices = Uint8Array | Uint16Array | Uint32Array;

/** What each known column was checked as: its name, or for times, their steps. */
const known = /* @__PURE__ */ new WeakMap<object, unknown>();

/** `copy` runs only for a column that is not known. */
export function column<List extends ArrayLike<unknown>, T extends object>(
  name: string,
  given: List | null | undefined,
  [count, width]: [count: number, width: number],
  copy: (name: string, given: List) => T,
): T | null {
  if (given == null) return null;
  if (!isList(given) || given.length !== count * width) {
    throw invalid(name, `a list of ${width} for each of the ${count} rows`, given);
  }
  if (known.get(given) === name) return given as object as T;
  const made = copy(name, given);
  known.set(made, name);
  return made;
}

export function floats(name: string, given: ArrayLike<number>): Float32Array {
  checkFloats(name, given);
  return new Float32Array(given);
}

export function scaleFactors(name: string, given: ArrayLike<number>): Float32Array {
  const made = floats(name, given);
  // The rows of a set share one draw, and with it one winding.
  for (let i = 0; i < made.length; i++) if (made[i] < 0) throw invalid(`${name}[${i}]`, '0 or more', given[i]);
  return made;
}

export function unitQuaternions(name: string, given: ArrayLike<number>): Float32Array {
  const q = floats(name, given);
  for (let i = 0; i < q.length; i += 4) {
    const size = Math.sqrt(q[i] * q[i] + q[i + 1] * q[i + 1] + q[i + 2] * q[i + 2] + q[i + 3] * q[i + 3]);
    if (size === 0) throw invalid(`the quaternion of row ${i / 4}`, 'of some length', [0, 0, 0, 0]);
    // One that is a unit but for rounding stays as it is, so that a saved set comes back equal.
    if (Math.abs(size - 1) > 1e-6) for (let at = i; at < i + 4; at++) q[at] /= size;
  }
  return q;
}

function checkBelow(name: string, given: ArrayLike<number>, limit: number): void {
  for (let i = 0; i < given.length; i++) {
    const value = given[i];
    if (!Number.isInteger(value) || value < 0 || value >= limit) {
      throw invalid(`${name}[${i}]`, `a whole number from 0 to ${limit - 1}`, value);
    }
  }
}

export function bytes(name: string, given: ArrayLike<number>): Uint8Array {
  if (!(given instanceof Uint8Array)) checkBelow(name, given, 256);
  return new Uint8Array(given);
}

/** `width` numbers a row, as floats about an origin that keeps them precise. */
export function copyPositions(given: ArrayLike<number>, origin: Given, width: number) {
  if (!isList(given) || given.length % width !== 0) throw invalid('positions', `${width} numbers for each row`, given);
  const count = given.length / width;
  if (count > MAX_ROWS) {
    throw new HelioError('LIMIT_EXCEEDED', `a node holds up to ${MAX_ROWS} rows, not ${count}; use several`);
  }
  let shift = origin == null ? ([0, 0, 0] as Vec3) : checkVec3('origin', origin);
  const positions = column('positions', given, [count, width], (name) => {
    if (origin != null) return floats(name, given);
    checkFloats(name, given);
    shift = ownOrigin(given);
    const made = new Float32Array(given.length);
    for (let axis = 0; axis < 3; axis++) for (let i = axis; i < made.length; i += 3) made[i] = given[i] - shift[axis];
    return made;
  }) as Float32Array;
  return { count, positions, origin: Object.freeze(shift) };
}

/** The centre, on each axis along which the rows are far off for their spread; 0 on the others. */
function ownOrigin(positions: ArrayLike<number>): Vec3 {
  if (positions.length === 0) return [0, 0, 0];
  const spans = [0, 1, 2].map((axis) => spanOf(positions, axis, 3));
  const halfSize = Math.max(...spans.map(([min, max]) => max - min)) / 2;
  return spans.map(([min, max]) => (Math.abs(min + max) / 2 > FAR_RATIO * halfSize ? (min + max) / 2 : 0)) as Vec3;
}

/** The least and the greatest of every `step`th number from `first` on. */
export function spanOf(numbers: ArrayLike<number>, first = 0, step = 1): [min: number, max: number] {
  let min = Infinity;
  let max = -Infinity;
  for (let i = first; i < numbers.length; i += step) {
    if (numbers[i] < min) min = numbers[i];
    if (numbers[i] > max) max = numbers[i];
  }
  return [min, max];
}

/**
 * Keeps each time as its place among the distinct ones. That is a byte a row for a few slices, and lets the GPU,
 * which has no doubles, filter milliseconds since 1970 exactly.
 */
export function copyTimes(given: Given, steps: Given, count: number) {
  if (given == null) return { times: null, timeSteps: null };
  if (!isList(given) || given.length !== count) throw invalid('times', `one for each of the ${count} rows`, given);
  if (steps != null && known.get(given) === steps) {
    return { times: given as StepIndices, timeSteps: steps as Float64Array };
  }
  const timeSteps = steps == null ? distinct(given) : ascending(steps);
  const times = new (timeSteps.length <= 256 ? Uint8Array : timeSteps.length <= 65536 ? Uint16Array : Uint32Array)(
    count,
  );
  if (steps == null) {
    for (let i = 0; i < count; i++)
      times[i] = given[i] === given[i - 1] ? times[i - 1] : stepsBelow(timeSteps, given[i]);
  } else {
    checkBelow('times', given, timeSteps.length);
    times.set(given);
  }
  known.set(times, timeSteps);
  return { times, timeSteps };
}

/** Up to this many distinct times are found by hashing, which is far quicker than sorting all. */
const FEW_STEPS = 4096;

function distinct(times: ArrayLike<number>): Float64Array {
  const few = new Set<number>();
  for (let i = 0; i < times.length; i++) {
    if (!Number.isFinite(times[i])) throw invalid(`times[${i}]`, 'a finite number', times[i]);
    if (few.size <= FEW_STEPS) few.add(times[i]);
  }
  const sorted = (few.size <= FEW_STEPS ? Float64Array.from(few) : new Float64Array(times)).sort();
  let kept = 0;
  for (let i = 0; i < sorted.length; i++) if (kept === 0 || sorted[i] !== sorted[kept - 1]) sorted[kept++] = sorted[i];
  return sorted.slice(0, kept);
}

function ascending(steps: ArrayLike<number>): Float64Array {
  if (!isList(steps) || steps.length > MAX_ROWS) throw invalid('timeSteps', `up to ${MAX_ROWS} numbers`, steps);
  for (let i = 0; i < steps.length; i++) {
    if (!Number.isFinite(steps[i]) || steps[i] <= steps[i - 1]) {
      throw invalid(`timeSteps[${i}]`, 'a finite number above the one before it', steps[i]);
    }
  }
  return new Float64Array(steps);
}

/** How many of the ascending steps are less than `time`. */
export function stepsBelow(steps: Float64Array, time: number): number {
  let low = 0;
  for (let high = steps.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (steps[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
