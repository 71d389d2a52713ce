// A prim's transform, from its stack of operations.
import { type Affine, affineFromMatrix, IDENTITY, invertAffine, multiplyAffines } from '../../../base/affine.ts';
import { affineFromPose } from '../../../base/decompose.ts';
import { quote } from '../../../base/errors.ts';
import type { Prim } from '../compose/prim.ts';
import { isNumbers, type Value } from '../layer/layer.ts';

/** Something that may change with the stage's time. */
export interface Timed<T> {
  /** The time codes of its samples; none if it stands still. */
  readonly times: readonly number[];
  /** Set where `times` is not empty, and takes work to list. */
  readonly moves?: true;
  at(time: number): T;
}

const [RESET, INVERT] = ['!resetXformStack!', '!invert!'];
const OPERATION = /^xformOp:(?:(translate|scale)([XYZ]?)|(rotate)([XYZ]|[XYZ]{3})|(orient|transform))(?::|$)/;

const STEPS_AN_OPERATION = 128;

export const radians = (degrees: number): number => (degrees * Math.PI) / 180;

export const still = <T>(value: T): Timed<T> => ({ times: [], at: () => value });

const isStill = (timed: Timed<unknown>): boolean => !timed.moves && timed.times.length === 0;

/** First `inner`, then `outer`. */
export function chain(outer: Timed<Affine>, inner: Timed<Affine>): Timed<Affine> {
  const at = (time: number) => multiplyAffines(outer.at(time), inner.at(time));
  if (isStill(outer) && isStill(inner)) return still(at(0));
  // Those of a parent are asked for by each child in turn, and would be worked out up to the root each time.
  let last: [number, Affine] = [NaN, IDENTITY];
  const remembered = (time: number): Affine => {
    if (last[0] !== time) last = [time, at(time)];
    return last[1];
  };
  // Few are ever asked for their times, and a list for each descendant of what moves would be large.
  let times: readonly number[] | undefined;
  return {
    get times() {
      times ??= [...new Set([...outer.times, ...inner.times])];
      return times;
    },
    moves: true,
    at: remembered,
  };
}

/** `resets` tells that the transform is from the stage's root, and not from the prim's parent. */
export function readTransform(prim: Prim): { local: Timed<Affine>; resets: boolean } {
  // These two have no transform, whatever attributes they carry.
  const order = prim.type === '' || prim.type === 'Scope' ? [] : (prim.tokens('xformOpOrder') ?? []);
  const first = order.lastIndexOf(RESET) + 1;
  const operations = order.slice(first).flatMap((entry) => readOperation(prim, entry) ?? []);
  const at = (time: number) => {
    prim.budget.spend('steps', operations.length * STEPS_AN_OPERATION);
    return operations.reduce((local, each) => multiplyAffines(local, each.at(time)), IDENTITY);
  };
  const times = [...new Set(operations.flatMap((each) => each.times))];
  return { local: times.length > 0 ? { times, at } : still(at(0)), resets: first > 0 };
}

function readOperation(prim: Prim, entry: string): Timed<Affine> | null {
  const name = entry.replace(INVERT, '');
  const [kind, axes = ''] =
    OPERATION.exec(name)
      ?.slice(1)
      .filter((part) => part !== undefined) ?? [];
  if (!kind) prim.warn(`${quote(entry)} is no transform operation, and is left out`, 'operation');
  const attribute = kind ? prim.attribute(name) : null;
  if (!attribute) return null;
  const at = (time: number): Affine => {
    const affine = affineOf(kind, axes, name, attribute.at(time));
    return entry === name ? affine : (invertAffine(affine) ?? IDENTITY);
  };
  return { times: attribute.times, at };
}

function affineOf(kind: string, axes: string, name: string, value: Value): Affine {
  const numbers = typeof value === 'number' ? [value] : isNumbers(value) ? value : null;
  if (!numbers) return IDENTITY;
  if (kind === 'transform') return affineFromMatrix(quote(name), numbers);
  if (kind === 'orient') return affineFromPose([0, 0, 0], numbers, [1, 1, 1]);
  if (kind === 'rotate') {
    // The first axis of the name turns first, and the angles are x, y, z in any case.
    const turns = Array.from(axes, (letter) => 'XYZ'.indexOf(letter));
    return turns.reduce(
      (all, axis) => multiplyAffines(turnAbout(axis, numbers[turns.length > 1 ? axis : 0]), all),
      IDENTITY,
    );
  }
  const blank = kind === 'scale' ? 1 : 0;
  const [x, y, z] = axes === '' ? numbers : Array.from('XYZ', (letter) => (letter === axes ? numbers[0] : blank));
  return kind === 'scale' ? [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0] : [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z];
}

/** Right angles come out exact. */
function turnAbout(axis: number, degrees: number): Affine {
  const exact = (value: number) => (degrees % 90 === 0 ? Math.round(value) : value);
  const [cos, sin] = [Math.cos, Math.sin].map((part) => exact(part(radians(degrees))));
  const [a, b] = [(axis + 1) % 3, (axis + 2) % 3];
  const affine = Array.from(IDENTITY);
  [affine[a * 5], affine[a * 4 + b], affine[b * 4 + a], affine[b * 5]] = [cos, -sin, sin, cos];
  return affine;
}

/** Arrays of positions, turns and scales, as skeletons and point instancers have them. Any of them may be missing. */
export function readPoses(prim: Prim, names: readonly string[]): Timed<(index: number) => Affine> {
  const attributes = names.map((name) => prim.attribute(name));
  // Every item asks for the same times.
  const known = new Map<number, Value[]>();
  const at = (time: number) => {
    const arrays = known.get(time) ?? attributes.map((attribute) => attribute?.at(time) ?? null);
    known.set(time, arrays);
    const itemOf = (array: Value, index: number, blank: number[]) => {
      const end = (index + 1) * blank.length;
      return isNumbers(array) && end <= array.length ? array.subarray(end - blank.length, end) : blank;
    };
    return (i: number) =>
      affineFromPose(
        itemOf(arrays[0], i, [0, 0, 0]),
        itemOf(arrays[1], i, [0, 0, 0, 1]),
        itemOf(arrays[2], i, [1, 1, 1]),
      );
  };
  return { times: [...new Set(attributes.flatMap((attribute) => attribute?.times ?? []))], at };
}
