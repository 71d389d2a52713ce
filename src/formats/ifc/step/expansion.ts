// Entities refer to each other, so a reader that starts from one may go through far more text than the file holds.
import { IntList } from '../../../base/int-list.ts';
import { type Entities, FIELDS } from './entities.ts';
import { forEachReference } from './scan.ts';

const [UNSEEN, OPEN, MEASURED] = [0, 1, 2];

export interface ExpansionRules {
  /** What a reference that leads back to its own entity stands for. */
  readonly loopBytes: number;
  /** Entities that count as much as a loop. */
  readonly endless?: ReadonlySet<number>;
  /** The references that other entities make on one's behalf. */
  readonly more?: ReadonlyMap<number, readonly number[]>;
  /** Whether the entities of a class, with all that they lead to, cost nothing. */
  readonly isFree?: (name: string) => boolean;
}

/** The length of an entity's text, were each reference written out. Each entity is gone through once in all. */
export class Expansion {
  private readonly entities: Entities;
  private readonly rules: ExpansionRules;
  private readonly freeClasses: readonly boolean[];
  /** By the place of an entity among the records. */
  private readonly bytes: Float64Array;
  private readonly states: Uint8Array;

  constructor(entities: Entities, rules: ExpansionRules) {
    this.entities = entities;
    this.rules = rules;
    this.freeClasses = entities.index.classes.map((name) => rules.isFree?.(name) ?? false);
    this.bytes = new Float64Array(entities.index.records.length / FIELDS);
    this.states = new Uint8Array(this.bytes.length);
  }

  /** 0 for an entity that the file lacks. */
  bytesOf(id: number): number {
    const place = this.placeOf(id);
    if (place >= 0 && this.states[place] === UNSEEN) this.measure(place);
    return this.bytes[place] ?? 0;
  }

  private placeOf(id: number): number {
    const at = this.entities.find(id);
    return at < 0 || this.freeClasses[this.entities.index.records[at + 1]] ? -1 : at / FIELDS;
  }

  private measure(top: number): void {
    const { bytes, states, rules } = this;
    const { text, records } = this.entities.index;
    // An entity stays on the stack under those that it refers to. Beside each is the one that referred to it.
    const stack = new IntList();
    let current = -1;
    const push = (place: number, from: number): void => {
      stack.push(place);
      stack.push(from);
    };
    const refer = (id: number): void => {
      const place = this.placeOf(id);
      if (place < 0) return;
      if (states[place] === OPEN) bytes[current] += rules.loopBytes;
      else push(place, current);
    };
    for (push(top, -1); stack.length > 0; ) {
      current = stack.array[stack.length - 2];
      if (states[current] === UNSEEN) {
        const at = current * FIELDS;
        states[current] = OPEN;
        bytes[current] = rules.endless?.has(records[at]) ? rules.loopBytes : records[at + 3] - records[at + 2];
        forEachReference(text, records[at + 2], records[at + 3], refer);
        rules.more?.get(records[at])?.forEach(refer);
        continue;
      }
      states[current] = MEASURED;
      const from = stack.pop();
      stack.pop();
      // So that only a loop is infinite.
      if (from >= 0) bytes[from] += bytes[current] < Infinity ? Math.min(bytes[current], 2 ** 64) : Infinity;
    }
  }
}
