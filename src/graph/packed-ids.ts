// A generated id is a scene's stem of 14 characters, a dash, and a serial in base 36. A million of
// them are two columns of integers. Any other id is a stem by itself, with the serial 0.

/** Id `i` is `joinId(stems[stem[i]], serial[i])`. */
export interface PackedIds {
  readonly stems: readonly string[];
  readonly stem: Int32Array;
  readonly serial: Int32Array;
}

/** The stem under which a prefab is saved with the nodes that their file gave no id. */
export const NO_ID = '00000000000000';

const GENERATED = /^[0-9a-z]{14}-[1-9a-z][0-9a-z]{0,6}$/;
const STEM_LENGTH = 14;

export function joinId(stem: string, serial: number): string {
  return serial === 0 ? stem : `${stem}-${(serial >>> 0).toString(36)}`;
}

/** The one pair that stands for an id. */
export function splitId(id: string): [stem: string, serial: number] {
  const serial = GENERATED.test(id) ? Number.parseInt(id.slice(STEM_LENGTH + 1), 36) : Infinity;
  return serial < 2 ** 32 ? [id.slice(0, STEM_LENGTH), serial | 0] : [id, 0];
}

/** Lists each stem once, as first met. */
export class IdPacker implements PackedIds {
  readonly stems: string[] = [];
  readonly stem: Int32Array;
  readonly serial: Int32Array;
  private readonly places = new Map<string, number>();
  private last = -1;

  constructor(count: number) {
    this.stem = new Int32Array(count);
    this.serial = new Int32Array(count);
  }

  set(index: number, stem: string, serial: number): void {
    if (this.last < 0 || this.stems[this.last] !== stem) {
      this.last = this.places.get(stem) ?? this.stems.push(stem) - 1;
      this.places.set(stem, this.last);
    }
    this.stem[index] = this.last;
    this.serial[index] = serial;
  }
}
