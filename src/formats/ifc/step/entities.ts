import { parseValues, type StepValue } from './values.ts';

/** Where in `text` each entity is, in the order of their numbers. */
export interface EntityIndex {
  readonly text: Uint8Array;
  /** The class names that occur, in capitals. */
  readonly classes: readonly string[];
  /** `FIELDS` numbers an entity: its own, its place in `classes`, and where its values start and end. */
  readonly records: Uint32Array;
}

export const FIELDS = 4;
const LONG_BYTES = 1024;

const utf8 = /* @__PURE__ */ new TextDecoder('utf-8', { fatal: true });

/** The standard allows ASCII, and lately UTF-8. Older tools write their system's code page. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

/** The entities of a file by their numbers. Each is parsed when it is asked for. */
export class Entities {
  readonly index: EntityIndex;
  /** The long entities that were asked for, and those that were again: all that refer to one would else pay for it. */
  private readonly asked = new Set<number>();
  private readonly long = new Map<number, readonly StepValue[]>();

  constructor(index: EntityIndex) {
    this.index = index;
  }

  /** Empty for an entity that the file lacks. */
  classOf(id: number): string {
    const at = this.find(id);
    return at < 0 ? '' : this.index.classes[this.index.records[at + 1]];
  }

  /** Empty for an entity that the file lacks. */
  valuesOf(id: number): readonly StepValue[] {
    const { text, records } = this.index;
    const at = this.find(id);
    if (at < 0) return [];
    const [start, end] = [records[at + 2], records[at + 3]];
    const values = this.long.get(id) ?? parseValues(decodeText(text.subarray(start, end)));
    if (end - start > LONG_BYTES && this.asked.size === this.asked.add(id).size) this.long.set(id, values);
    return values;
  }

  /** The entities whose class `accepts` takes, in order. */
  ofClass(accepts: (name: string) => boolean): number[] {
    const { classes, records } = this.index;
    const accepted = classes.map((name) => accepts(name));
    const ids: number[] = [];
    for (let at = 0; at < records.length; at += FIELDS) if (accepted[records[at + 1]]) ids.push(records[at]);
    return ids;
  }

  /** A copy of some entities that holds nothing else of the file. */
  extract(accepts: (name: string) => boolean): EntityIndex {
    const { text: whole, classes, records: all } = this.index;
    const accepted = classes.map((name) => accepts(name));
    const records = all.filter((_, i) => accepted[all[i - (i % FIELDS) + 1]]);
    let length = 0;
    for (let at = 0; at < records.length; at += FIELDS) length += records[at + 3] - records[at + 2];
    const text = new Uint8Array(length);
    for (let at = 0, end = 0; at < records.length; at += FIELDS) {
      const values = whole.subarray(records[at + 2], records[at + 3]);
      text.set(values, end);
      records[at + 2] = end;
      end += values.length;
      records[at + 3] = end;
    }
    return { text, classes, records };
  }

  /** Where its record starts, or −1. */
  find(id: number): number {
    const { records } = this.index;
    // Most tools leave no gap in the numbers.
    const guess = (id - records[0]) * FIELDS;
    if (guess >= 0 && records[guess] === id) return guess;
    let [low, high] = [0, records.length / FIELDS];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (records[middle * FIELDS] < id) low = middle + 1;
      else high = middle;
    }
    return records[low * FIELDS] === id ? low * FIELDS : -1;
  }
}
