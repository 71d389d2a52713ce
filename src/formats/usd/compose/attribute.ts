// The value of an attribute at a time of the stage.
import type { Budget } from '../budget.ts';
import { isNumbers, type TimeMap, TimeSamples, type Value } from '../layer/layer.ts';
import type { Layer, Opinion } from './layer-stacks.ts';

/** A number for each array that has been asked for its key. */
const serials = new WeakMap<object, number>();
let lastSerial = 0;

/** The strongest opinion that gives an attribute a value. */
export class Attribute {
  /** The layer that its asset paths are relative to. */
  readonly layer: Layer;
  private readonly value: Value;
  private readonly type: string;
  private readonly time: TimeMap;
  private readonly budget: Budget;

  constructor(value: Value, type: string, { layer, time }: Opinion, budget: Budget) {
    this.budget = budget;
    this.value = value;
    this.type = type;
    this.layer = layer;
    this.time = time;
  }

  /** Equal for attributes whose values are the same ones of a layer. */
  get key(): string {
    const { value, time } = this;
    if (typeof value !== 'object' || value === null) return String(value);
    if (!serials.has(value)) serials.set(value, ++lastSerial);
    return value instanceof TimeSamples
      ? `#${serials.get(value)}@${time.offset}*${time.scale}`
      : `#${serials.get(value)}`;
  }

  get isAnimated(): boolean {
    return this.value instanceof TimeSamples && this.value.times.length > 1;
  }

  /** The stage's times at which it has samples; none unless it has several. */
  get times(): number[] {
    if (!this.isAnimated) return [];
    const [value, time] = [this.value as TimeSamples, this.time];
    this.budget.spend('steps', value.times.length * 4);
    return Array.from(value.times, (own) => own * time.scale + time.offset);
  }

  /** Between two samples, floats are mixed and all else is held. Null if it is blocked. */
  at(stageTime: number): Value {
    const { value } = this;
    if (!(value instanceof TimeSamples)) return value;
    const { times } = value;
    const time = (stageTime - this.time.offset) / this.time.scale;
    // The way to the stage's time and back may round.
    const slack = 1e-9 * Math.max(Math.abs(time), 1);
    let low = 0;
    for (let high = times.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (times[middle] <= time + slack) low = middle;
      else high = middle - 1;
    }
    const before = value.valueAt(low);
    if (low === times.length - 1 || time <= times[low] + slack || /^(u?int|bool|uchar)/.test(this.type)) return before;
    const after = value.valueAt(low + 1);
    const share = (time - times[low]) / (times[low + 1] - times[low]);
    if (typeof before === 'number' && typeof after === 'number') return before + (after - before) * share;
    if (!isNumbers(before) || !isNumbers(after) || before.length !== after.length) return before;
    // A single value is soon gone, but an array is kept.
    if (before.length > 16) this.budget.spend('numbers', before.length);
    if (this.type.startsWith('quat')) return slerpAll(before, after, share);
    return Float64Array.from(before, (each, i) => each + (after[i] - each) * share);
  }
}

/** Of each quaternion of two arrays. */
export function slerpAll(from: ArrayLike<number>, to: ArrayLike<number>, share: number): Float64Array {
  const out = new Float64Array(from.length);
  for (let at = 0; at + 3 < from.length; at += 4) {
    let dot = 0;
    for (let i = at; i < at + 4; i++) dot += from[i] * to[i];
    const angle = Math.acos(Math.min(Math.abs(dot), 1));
    const weigh = (part: number) => (angle < 1e-5 ? part : Math.sin(angle * part) / Math.sin(angle));
    const [a, b] = [weigh(1 - share), dot < 0 ? -weigh(share) : weigh(share)];
    for (let i = at; i < at + 4; i++) out[i] = a * from[i] + b * to[i];
  }
  return out;
}
