import { grown } from '../../base/grown.ts';
import { blankOf, type FieldType, vectorWidth } from './fields.ts';

type Numbers = Float64Array | Uint8Array;

/** One field of every component in a dense store, by slot. It lives outside the heap, so it can be handed out. */
export class FieldColumn {
  readonly name: string;
  readonly type: FieldType;
  /** The value of a component that was given none. */
  fallback: unknown;
  private readonly width: number;
  /** Null for a type whose values are kept in `items`. */
  private numbers: Numbers | null = null;
  private readonly items: unknown[] = [];

  constructor(name: string, type: FieldType) {
    this.name = name;
    this.type = type;
    this.fallback = blankOf(type);
    this.width = vectorWidth(type) || 1;
    if (type === 'boolean') this.numbers = new Uint8Array(0);
    else if (type === 'number' || this.width > 1) this.numbers = new Float64Array(0);
  }

  get(slot: number, numbers = this.numbers): unknown {
    const { width } = this;
    if (numbers === null) return this.items[slot];
    if (width > 1) return Object.freeze(Array.from(numbers.subarray(slot * width, (slot + 1) * width)));
    return this.type === 'boolean' ? numbers[slot] !== 0 : numbers[slot];
  }

  /** `slot` may be one past the last. */
  set(slot: number, value: unknown): void {
    const { width } = this;
    if (this.numbers === null) {
      this.items[slot] = value;
      return;
    }
    if (slot * width >= this.numbers.length) this.numbers = grown(this.numbers, Math.max(slot * 2, 8) * width);
    if (width > 1) this.numbers.set(value as number[], slot * width);
    else this.numbers[slot] = Number(value);
  }

  /** Fills a gap with the last slot. */
  moveLast(last: number, gap: number): void {
    const { numbers, items, width } = this;
    if (numbers) {
      numbers.copyWithin(gap * width, last * width, (last + 1) * width);
    } else {
      items[gap] = items[last];
      items.length = last;
    }
  }

  view(count: number): ArrayLike<unknown> {
    return this.numbers?.subarray(0, count * this.width) ?? this.items;
  }

  /** A copy of what a walk can write; null if that is nothing. */
  copy(count: number): Numbers | null {
    return this.numbers?.slice(0, count * this.width) ?? null;
  }

  /** Adds the slots that differ from a copy to `slots`. */
  findChanges(copy: Numbers | null, slots: Set<number>): void {
    const { numbers, width } = this;
    if (!copy || !numbers) return;
    for (let i = 0; i < copy.length; i++) if (!Object.is(copy[i], numbers[i])) slots.add(Math.floor(i / width));
  }
}
